#pragma once

#include <cstring>
#include <vector>

#include "binding/arguments.h"
#include "binding/exports.h"

namespace hawser {

// It has no early exit, so that the compiler makes it a vector loop.
inline bool allBelow(const uint32_t* indices, size_t count, size_t limit) {
  if (limit > UINT32_MAX) return true;
  const auto narrow = static_cast<uint32_t>(limit);
  uint32_t below = UINT32_MAX;
  for (size_t i = 0; i < count; i++) below &= indices[i] < narrow ? UINT32_MAX : 0;
  return below != 0;
}

// One side of a copy. Piece i starts at offset + page(i) * pieceBytes.
struct Side {
  [[nodiscard]] size_t page(size_t i) const { return pages.empty() ? i : pages[i]; }
  size_t offset = 0;
  // Our own copy, so that what was checked is what is used.
  std::vector<uint32_t> pages;
};

// Equal pieces, all known to lie inside their memory.
struct Plan {
  // Reads (targetOffset, sourceOffset, pieceBytes, count, targetPages, sourcePages).
  Plan(const Call& call, size_t first, size_t targetSize, size_t sourceSize)
      : pieceBytes(toSize(call[first + 2])),
        count(toSize(call[first + 3])),
        target(readSide(call[first], call[first + 4], targetSize)),
        source(readSide(call[first + 1], call[first + 5], sourceSize)) {}

  [[nodiscard]] size_t start(const Side& side, size_t i) const {
    return side.offset + side.page(i) * pieceBytes;
  }

  size_t pieceBytes;
  size_t count;
  Side target;
  Side source;

 private:
  [[nodiscard]] Side readSide(const Napi::Value& offset, const Napi::Value& pages,
                              size_t size) const {
    require(count > 0 && pieceBytes > 0, "something to copy");
    Side side{toSize(offset), {}};
    if (pages.IsUndefined()) {
      size_t extent = 0;
      if (__builtin_mul_overflow(count, pieceBytes, &extent)) extent = SIZE_MAX;
      requireInside(side.offset, extent, size);
      return side;
    }
    const Bytes table = toBytes(pages);
    require(table.size == count * sizeof(uint32_t), "one index for each page");
    side.pages.resize(count);
    std::memcpy(side.pages.data(), table.data, table.size);
    requireInside(side.offset, pieceBytes, size);
    if (!allBelow(side.pages.data(), count, (size - side.offset) / pieceBytes)) {
      throw Failure("ERANGE", "a page lies outside its memory");
    }
    return side;
  }
};

}  // namespace hawser
