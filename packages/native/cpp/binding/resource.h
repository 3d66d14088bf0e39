#pragma once

#include <napi.h>

#include <cstddef>
#include <cstdint>
#include <memory>

#include "binding/arguments.h"
#include "binding/failure.h"

namespace hawser {

// Something that JavaScript holds by a handle. It lives until that handle is released or collected,
// or its environment ends, and until native work has finished with it.
struct Resource {
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;
};

struct Memory : Resource {
  uintptr_t address = 0;
  size_t size = 0;
  // Null where the CPU cannot touch it.
  uint8_t* data = nullptr;
};

Napi::Value toHandle(Napi::Env env, std::shared_ptr<Resource> resource);

std::shared_ptr<Resource>& resourceOf(const Napi::Value& handle);

template <typename Kind>
std::shared_ptr<Kind> fromHandle(const Napi::Value& handle) {
  auto resource = std::dynamic_pointer_cast<Kind>(resourceOf(handle));
  require(resource != nullptr, "a live handle of another kind");
  return resource;
}

// The memory of ours that a view looks at, or null.
std::shared_ptr<Memory> memoryBehind(Napi::Env env, const Bytes& view);

}  // namespace hawser
