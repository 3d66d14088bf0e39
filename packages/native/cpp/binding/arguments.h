#pragma once

#include <napi.h>

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "binding/failure.h"

namespace hawser {

// Borrowed from JavaScript: good only until JavaScript next runs.
struct Bytes {
  uint8_t* data = nullptr;
  size_t size = 0;
  napi_value buffer = nullptr;
};

inline size_t toSize(const Napi::Value& value) {
  constexpr double kMaxSafeInteger = 9007199254740991.0;
  double number = -1;
  napi_get_value_double(value.Env(), value, &number);
  require(number >= 0 && number <= kMaxSafeInteger, "a size");
  return static_cast<size_t>(number);
}

inline uint64_t toAddress(const Napi::Value& value) {
  bool lossless = false;
  const uint64_t address = value.As<Napi::BigInt>().Uint64Value(&lossless);
  require(lossless, "an address of 64 bits");
  return address;
}

template <typename Pointee>
Pointee* toPointer(const Napi::Value& value) {
  return reinterpret_cast<Pointee*>(toAddress(value));  // NOLINT(performance-no-int-to-ptr)
}

inline bool toFlag(const Napi::Value& value) { return value.As<Napi::Boolean>().Value(); }

inline Napi::Function toFunction(const Napi::Value& value) {
  require(value.IsFunction(), "a function");
  return value.As<Napi::Function>();
}

inline size_t elementSize(napi_typedarray_type type) {
  switch (type) {
    case napi_int8_array:
    case napi_uint8_array:
    case napi_uint8_clamped_array:
      return 1;
    case napi_int32_array:
    case napi_uint32_array:
    case napi_float32_array:
      return 4;
    case napi_float64_array:
    case napi_bigint64_array:
    case napi_biguint64_array:
      return 8;
    default:
      return 2;
  }
}

// Bun 1.3 moves a small view's bytes when its buffer is first asked for, and gives the address that
// they had before. There a view is asked twice. addon.cc finds out whether this runtime does that.
inline std::atomic<bool> firstAddressIsStale{false};

// Any ArrayBufferView.
inline Bytes toBytes(const Napi::Value& value) {
  // A Node that cannot name Float16Array leaves the type as it finds it.
  napi_typedarray_type type = napi_uint16_array;
  Bytes bytes;
  void* data = nullptr;
  if (firstAddressIsStale.load(std::memory_order_relaxed)) {
    napi_get_typedarray_info(value.Env(), value, nullptr, nullptr, nullptr, &bytes.buffer, nullptr);
  }
  if (napi_get_typedarray_info(value.Env(), value, &type, &bytes.size, &data, &bytes.buffer,
                               nullptr) == napi_ok) {
    bytes.size *= elementSize(type);
  } else {
    require(napi_get_dataview_info(value.Env(), value, &bytes.size, &data, &bytes.buffer,
                                   nullptr) == napi_ok,
            "an ArrayBufferView");
  }
  bytes.data = static_cast<uint8_t*>(data);
  return bytes;
}

inline void requireInside(size_t offset, size_t length, size_t size) {
  if (offset > size || length > size - offset) {
    throw Failure("ERANGE", "the range lies outside its memory");
  }
}

}  // namespace hawser
