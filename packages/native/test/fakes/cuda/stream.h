#pragma once

#include <functional>

#include "fake.h"

namespace fake {

// `touch` runs once the work's time has come, and somebody asks.
Result enqueue(CUstream_st* stream, std::function<void()> touch, long longerBy = 0);

// The same for a kernel.
Result launch(CUstream_st* stream, std::function<void()> touch);

// Waits for all that is queued in the current context.
void finishWork(std::unique_lock<std::mutex>& lock);

constexpr auto kCaptureUnsupported = static_cast<Result>(900);

// For a call that is unsafe while a graph is being captured. Says whether it must fail. A thread in
// the relaxed mode may make such calls, unless they are `never` allowed.
bool spoilsCapture(bool never);

}  // namespace fake
