#pragma once

#include <vector>

#include "cuda/memory.h"

namespace hawser::cuda {

// Also a row of the kernel's table. At 32 bytes, it crosses the bus in one read.
struct alignas(32) Piece {
  Pointer to;
  Pointer from;
  Pointer size;
};

// Queues the pieces on the driver's copy engine. The stream's context must be current.
void startCopies(const std::vector<Piece>& pieces, const GpuMemory& target, const GpuMemory& source,
                 CUstream_st* stream);

}  // namespace hawser::cuda
