#pragma once

#include <cstddef>
#include <cstdint>

namespace hawser {

// Copies past the cache where the CPU can. Call finishStreaming before anyone is told of the bytes.
void copyStreaming(uint8_t* target, const uint8_t* source, size_t length);

void finishStreaming();

}  // namespace hawser
