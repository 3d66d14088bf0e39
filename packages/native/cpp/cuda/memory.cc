#include "cuda/memory.h"

#include <map>
#include <mutex>
#include <optional>

#include "cuda/stream.h"

namespace hawser::cuda {
namespace {

// The driver refuses a handle that its own process made, so peers in one process, workers included,
// share the allocation itself. This is the addon's only state that spans environments.
struct Exported {
  std::mutex mutex;
  std::multimap<IpcHandle, std::weak_ptr<GpuMemory>> byHandle;
};

// Never destroyed: workers can outlive static destructors.
Exported& exported() {
  static auto* const table = new Exported;
  return *table;
}

// Device memory of this process.
struct Local : GpuMemory {
  using GpuMemory::GpuMemory;
  ~Local() override {
    if (!handle) return;
    const std::lock_guard lock(exported().mutex);
    const auto [first, last] = exported().byHandle.equal_range(*handle);
    for (auto entry = first; entry != last;) {
      entry = entry->second.expired() ? exported().byHandle.erase(entry) : std::next(entry);
    }
  }
  std::optional<IpcHandle> handle;
};

struct Owned : Local {
  Owned(std::shared_ptr<Device> on, size_t length) : Local(std::move(on)) {
    const Current current(device->context);
    Pointer pointer = 0;
    HAWSER_CU(cuMemAlloc_v2, &pointer, length);
    address = pointer;
    size = length;
  }
  ~Owned() override {
    const Current current(device->context);
    driver().cuMemFree_v2(address);
  }
};

struct Pinned : GpuMemory {
  Pinned(std::shared_ptr<Device> on, size_t length) : GpuMemory(std::move(on)) {
    const Current current(device->context);
    void* pointer = nullptr;
    HAWSER_CU(cuMemHostAlloc, &pointer, length, kHostPortable | kHostDeviceMap);
    data = static_cast<uint8_t*>(pointer);
    address = reinterpret_cast<uintptr_t>(pointer);
    size = length;
  }
  ~Pinned() override {
    const Current current(device->context);
    driver().cuMemFreeHost(data);
  }
};

struct Imported : GpuMemory {
  Imported(std::shared_ptr<Device> on, const IpcHandle& handle) : GpuMemory(std::move(on)) {
    const Current current(device->context);
    Pointer pointer = 0;
    HAWSER_CU(cuIpcOpenMemHandle_v2, &pointer, handle, kIpcLazyPeerAccess);
    address = pointer;
  }
  ~Imported() override {
    const Current current(device->context);
    driver().cuIpcCloseMemHandle(address);
  }
};

}  // namespace

std::shared_ptr<GpuMemory> allocateZeroed(const std::shared_ptr<Device>& device, size_t size) {
  auto memory = std::make_shared<Owned>(device, size);
  const Stream stream(device);
  const Current current(device->context);
  HAWSER_CU(cuMemsetD8Async, memory->address, 0, size, stream.stream);
  HAWSER_CU(cuStreamSynchronize, stream.stream);
  return memory;
}

std::shared_ptr<GpuMemory> allocatePinned(const std::shared_ptr<Device>& device, size_t size) {
  return std::make_shared<Pinned>(device, size);
}

std::shared_ptr<GpuMemory> borrowMemory(const std::shared_ptr<Device>& device, Pointer inside) {
  auto memory = std::make_shared<Local>(device);
  const Current current(device->context);
  Pointer base = 0;
  HAWSER_CU(cuMemGetAddressRange_v2, &base, &memory->size, inside);
  memory->address = base;
  return memory;
}

IpcHandle exportMemory(const std::shared_ptr<GpuMemory>& memory) {
  const auto owned = std::dynamic_pointer_cast<Local>(memory);
  require(owned != nullptr, "device memory of this process");
  const std::lock_guard lock(exported().mutex);
  if (owned->handle) return *owned->handle;
  const Current current(owned->device->context);
  IpcHandle handle{};
  HAWSER_CU(cuIpcGetMemHandle, &handle, owned->address);
  exported().byHandle.emplace(handle, owned);
  owned->handle = handle;
  return handle;
}

std::shared_ptr<GpuMemory> importMemory(const std::shared_ptr<Device>& device,
                                        const IpcHandle& handle) {
  {
    const std::lock_guard lock(exported().mutex);
    const auto [first, last] = exported().byHandle.equal_range(handle);
    for (auto own = first; own != last; ++own) {
      if (auto memory = own->second.lock()) return memory;
    }
  }
  // Bounds come from the driver, not from the peer.
  auto memory = std::make_shared<Imported>(device, handle);
  const Current current(device->context);
  Pointer base = 0;
  size_t length = 0;
  HAWSER_CU(cuMemGetAddressRange_v2, &base, &length, memory->address);
  memory->size = base + length - memory->address;
  return memory;
}

}  // namespace hawser::cuda
