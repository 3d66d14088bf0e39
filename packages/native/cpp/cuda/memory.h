#pragma once

#include "cuda/driver.h"

namespace hawser::cuda {

// Memory that a GPU can address.
struct GpuMemory : Memory {
  explicit GpuMemory(std::shared_ptr<Device> device) : device(std::move(device)) {}
  std::shared_ptr<Device> device;
};

std::shared_ptr<GpuMemory> allocateZeroed(const std::shared_ptr<Device>& device, size_t size);

// Page-locked host memory, at the same address for the CPU and every GPU.
std::shared_ptr<GpuMemory> allocatePinned(const std::shared_ptr<Device>& device, size_t size);

// The whole of another library's allocation, found by a pointer into it. It is never freed here.
std::shared_ptr<GpuMemory> borrowMemory(const std::shared_ptr<Device>& device, Pointer inside);

IpcHandle exportMemory(const std::shared_ptr<GpuMemory>& memory);

std::shared_ptr<GpuMemory> importMemory(const std::shared_ptr<Device>& device,
                                        const IpcHandle& handle);

}  // namespace hawser::cuda
