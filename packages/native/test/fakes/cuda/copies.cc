// The copy engine.
#include <cstring>
#include <vector>

#include "ranges.h"
#include "stream.h"

using fake::move;
using fake::Origin;

namespace {

// The copy engine takes no more than one registration at a time. It reaches VMM and pool memory
// only from a GPU that has been given access.
bool takes(Pointer pointer, size_t size, const CUctx_st* context) {
  const auto found = fake::containing(pointer);
  if (found == fake::ranges().end()) return true;
  const fake::Range& range = found->second;
  if (range.origin == Origin::kRegistered) return pointer + size <= found->first + range.size;
  const bool granted = range.origin == Origin::kChunk || range.origin == Origin::kPooled;
  return !granted || (range.access & (1U << context->device)) != 0;
}

bool takesBoth(Pointer target, Pointer source, size_t size) {
  return takes(target, size, fake::current()) && takes(source, size, fake::current());
}

}  // namespace

Result cuMemsetD8Async(Pointer pointer, unsigned char value, size_t size, CUstream_st* stream) {
  ENTER();
  return fake::enqueue(stream, [=] { std::memset(fake::locate(pointer, size), value, size); });
}

Result cuMemcpyAsync(Pointer target, Pointer source, size_t size, CUstream_st* stream) {
  ENTER();
  if (!takesBoth(target, source, size)) return fake::kInvalidValue;
  return fake::enqueue(stream, [=] { move(target, source, size, -1); });
}

Result cuMemcpyPeerAsync(Pointer target, CUctx_st* targetContext, Pointer source,
                         CUctx_st* sourceContext, size_t size, CUstream_st* stream) {
  ENTER();
  if (!takes(target, size, targetContext) || !takes(source, size, sourceContext)) {
    return fake::kInvalidValue;
  }
  return fake::enqueue(stream, [=] { move(target, source, size, -1); });
}

// The driver promises no order within a batch, so this goes backwards.
Result cuMemcpyBatchAsync_v2(Pointer* targets, Pointer* sources, size_t* sizes, size_t count,
                             CopyAttributes* attributes, size_t* firsts, size_t attributeCount,
                             CUstream_st* stream) {
  ENTER();
  if (count == 0 || attributeCount != 1 || firsts[0] != 0 || attributes->sourceAccessOrder != 1) {
    return fake::kInvalidValue;
  }
  std::vector<std::array<Pointer, 3>> pieces;
  for (size_t i = count; i-- > 0;) {
    if (!takesBoth(targets[i], sources[i], sizes[i])) return fake::kInvalidValue;
    pieces.push_back({targets[i], sources[i], sizes[i]});
  }
  return fake::enqueue(stream, [pieces] {
    for (const auto& [to, from, size] : pieces) move(to, from, size, -1);
  });
}

Result cuMemcpy2DAsync_v2(const Rectangle* rectangle, CUstream_st* stream) {
  ENTER();
  const Rectangle rows = *rectangle;
  if (rows.width > rows.source.pitch || rows.width > rows.target.pitch ||
      !takesBoth(rows.target.address, rows.source.address, rows.width * rows.height)) {
    return fake::kInvalidValue;
  }
  return fake::enqueue(stream, [rows] {
    for (size_t i = 0; i < rows.height; i++) {
      move(rows.target.address + i * rows.target.pitch, rows.source.address + i * rows.source.pitch,
           rows.width, -1);
    }
  });
}
