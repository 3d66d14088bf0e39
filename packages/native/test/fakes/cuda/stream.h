#pragma once

#include <functional>

#include "fake.h"

namespace fake {

// `touch` runs once the work's time has come, and somebody asks.
Result enqueue(CUstream_st* stream, std::function<void()> touch, long longerBy = 0);

// The same for a kernel.
Result launch(CUstream_st* stream, std::function<void()> touch);

}  // namespace fake
