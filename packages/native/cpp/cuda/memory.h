#pragma once

#include "cuda/driver.h"

namespace hawser::cuda {

// Memory that a GPU can address.
struct GpuMemory : Memory {
  explicit GpuMemory(std::shared_ptr<Device> device) : device(std::move(device)) {}
  // Lets another GPU reach it, for memory that can be opened once for several.
  virtual void allow(const Device& /*other*/) { require(false, "VMM or pool memory of a peer"); }
  // How many of these bytes one call of the copy engine can take.
  [[nodiscard]] virtual size_t unbroken(Pointer /*start*/, size_t length) const { return length; }
  std::shared_ptr<Device> device;
};

// Page-locked host memory, at the same address for the CPU and every GPU.
struct Pinned : GpuMemory {
  Pinned(std::shared_ptr<Device> on, size_t length);
  ~Pinned() override;
};

}  // namespace hawser::cuda
