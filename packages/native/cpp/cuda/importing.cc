// Mappings of other processes' GPU memory. Their sizes come from the driver, not from the peer.
#include <cstring>
#include <vector>

#include "binding/exports.h"
#include "cuda/memory.h"
#include "posix/descriptor.h"

namespace hawser::cuda {
namespace {

IpcHandle toIpcHandle(const Napi::Value& value) {
  const Bytes bytes = toBytes(value);
  IpcHandle handle{};
  require(bytes.size == handle.size(), "a handle of 64 bytes");
  std::memcpy(handle.data(), bytes.data, handle.size());
  return handle;
}

// The driver takes a descriptor's number in place of a pointer.
void* toOsHandle(const Napi::Value& value) {
  const auto number = static_cast<uintptr_t>(fromHandle<Descriptor>(value)->number);
  return reinterpret_cast<void*>(number);  // NOLINT(performance-no-int-to-ptr)
}

Access accessFor(const Device& device) {
  Access access;
  access.device = device.device;
  return access;
}

void measure(GpuMemory& memory, Pointer start) {
  memory.address = start;
  Pointer base = 0;
  size_t length = 0;
  HAWSER_CU(cuMemGetAddressRange_v2, &base, &length, start);
  memory.size = base + length - start;
}

struct Opened : GpuMemory {
  using GpuMemory::GpuMemory;
  ~Opened() override {
    const Current current(device->context);
    if (address != 0) driver().cuIpcCloseMemHandle(address);
  }
};

struct Pooled : GpuMemory {
  using GpuMemory::GpuMemory;
  ~Pooled() override {
    const Current current(device->context);
    if (address != 0) driver().cuMemFree_v2(address);
    if (pool != nullptr) driver().cuMemPoolDestroy(pool);
  }
  void allow(const Device& other) override {
    const Access access = accessFor(other);
    HAWSER_CU(cuMemPoolSetAccess, pool, &access, 1);
  }
  CUmemPoolHandle_st* pool = nullptr;
};

// Its size grows as chunks are mapped, one after another.
struct Reserved : GpuMemory {
  Reserved(std::shared_ptr<Device> on, size_t length) : GpuMemory(std::move(on)), room(length) {
    const Current current(device->context);
    Pointer pointer = 0;
    HAWSER_CU(cuMemAddressReserve, &pointer, room, 0, 0, 0);
    address = pointer;
  }
  ~Reserved() override {
    const Current current(device->context);
    for (; !chunks.empty(); chunks.pop_back()) {
      size -= chunks.back();
      driver().cuMemUnmap(address + size, chunks.back());
    }
    driver().cuMemAddressFree(address, room);
  }
  void allow(const Device& other) override {
    const Access access = accessFor(other);
    HAWSER_CU(cuMemSetAccess, address, size, &access, 1);
  }
  size_t room;
  std::vector<size_t> chunks;
};

Napi::Value importIpc(const Call& call) {
  const auto memory = std::make_shared<Opened>(fromHandle<Device>(call[0]));
  const Current current(memory->device->context);
  Pointer pointer = 0;
  HAWSER_CU(cuIpcOpenMemHandle_v2, &pointer, toIpcHandle(call[1]), kIpcLazyPeerAccess);
  measure(*memory, pointer);
  return toHandle(call.Env(), memory);
}

Napi::Value importPooled(const Call& call) {
  const auto memory = std::make_shared<Pooled>(fromHandle<Device>(call[0]));
  PoolPointer exported{toIpcHandle(call[2])};
  const Current current(memory->device->context);
  CUmemPoolHandle_st* pool = nullptr;
  HAWSER_CU(cuMemPoolImportFromShareableHandle, &pool, toOsHandle(call[1]), kHandleDescriptor, 0);
  memory->pool = pool;
  memory->allow(*memory->device);
  Pointer pointer = 0;
  HAWSER_CU(cuMemPoolImportPointer, &pointer, pool, &exported);
  measure(*memory, pointer);
  return toHandle(call.Env(), memory);
}

Napi::Value reserve(const Call& call) {
  return toHandle(call.Env(),
                  std::make_shared<Reserved>(fromHandle<Device>(call[0]), toSize(call[1])));
}

Napi::Value appendChunk(const Call& call) {
  const auto memory = fromHandle<Reserved>(call[0]);
  const size_t length = toSize(call[2]);
  requireInside(memory->size, length, memory->room);
  const Current current(memory->device->context);
  Chunk chunk = 0;
  HAWSER_CU(cuMemImportFromShareableHandle, &chunk, toOsHandle(call[1]), kHandleDescriptor);
  const Result result = driver().cuMemMap(memory->address + memory->size, length, 0, chunk, 0);
  // The mapping holds it from here on.
  driver().cuMemRelease(chunk);
  check(result, "cuMemMap");
  memory->chunks.push_back(length);
  memory->size += length;
  return {};
}

Napi::Value allow(const Call& call) {
  const auto memory = fromHandle<GpuMemory>(call[0]);
  const Current current(memory->device->context);
  memory->allow(*fromHandle<Device>(call[1]));
  return {};
}

const Exports kImporting([](Napi::Object exports) {
  define<importIpc>(exports, "cudaImportIpc");
  define<importPooled>(exports, "cudaImportPooled");
  define<reserve>(exports, "cudaReserve");
  define<appendChunk>(exports, "cudaAppendChunk");
  define<allow>(exports, "cudaAllow");
});

}  // namespace
}  // namespace hawser::cuda
