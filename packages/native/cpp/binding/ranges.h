#pragma once

#include <utility>
#include <vector>

#include "binding/arguments.h"

namespace hawser {

// Reads an array of offsets and lengths, in turn, which must lie inside `size` bytes.
inline std::vector<std::pair<size_t, size_t>> toRanges(const Napi::Value& value, size_t size) {
  require(value.IsArray(), "an array of ranges");
  const auto list = value.As<Napi::Array>();
  std::vector<std::pair<size_t, size_t>> ranges;
  for (uint32_t at = 0, end = list.Length(); at < end; at += 2) {
    const size_t offset = toSize(list.Get(at)), length = toSize(list.Get(at + 1));
    requireInside(offset, length, size);
    ranges.emplace_back(offset, length);
  }
  return ranges;
}

}  // namespace hawser
