// Handles and descriptors by which other processes, and NICs, reach this process's GPU memory.
#include <fcntl.h>

#include "binding/exports.h"
#include "cuda/memory.h"
#include "posix/descriptor.h"

namespace hawser::cuda {
namespace {

Napi::Value toBuffer(Napi::Env env, const IpcHandle& bytes) {
  return Napi::Buffer<unsigned char>::Copy(env, bytes.data(), bytes.size());
}

// A child process that inherited it would keep the memory allocated.
Napi::Value toDescriptor(Napi::Env env, int number) {
  fcntl(number, F_SETFD, FD_CLOEXEC);
  return toHandle(env, std::make_shared<Descriptor>(number));
}

Napi::Value exportIpc(const Call& call) {
  const auto memory = fromHandle<GpuMemory>(call[0]);
  const Current current(memory->device->context);
  IpcHandle handle{};
  HAWSER_CU(cuIpcGetMemHandle, &handle, memory->address);
  return toBuffer(call.Env(), handle);
}

Napi::Value exportChunk(const Call& call) {
  const auto memory = fromHandle<GpuMemory>(call[0]);
  const size_t offset = toSize(call[1]);
  requireInside(offset, 1, memory->size);
  const Current current(memory->device->context);
  Chunk chunk = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  HAWSER_CU(cuMemRetainAllocationHandle, &chunk, reinterpret_cast<void*>(memory->address + offset));
  int number = -1;
  const Result result = driver().cuMemExportToShareableHandle(&number, chunk, kHandleDescriptor, 0);
  driver().cuMemRelease(chunk);
  check(result, "cuMemExportToShareableHandle");
  return toDescriptor(call.Env(), number);
}

Napi::Value exportPooled(const Call& call) {
  const auto memory = fromHandle<GpuMemory>(call[0]);
  const Current current(memory->device->context);
  CUmemPoolHandle_st* pool = nullptr;
  PointerAttribute attribute = kPointerPool;
  void* value = static_cast<void*>(&pool);
  HAWSER_CU(cuPointerGetAttributes, 1, &attribute, &value, memory->address);
  require(pool != nullptr, "memory from a pool");
  int number = -1;
  HAWSER_CU(cuMemPoolExportToShareableHandle, &number, pool, kHandleDescriptor, 0);
  auto exported = Napi::Object::New(call.Env());
  const Napi::Value descriptor = toDescriptor(call.Env(), number);
  PoolPointer pointer{};
  const Result result = driver().cuMemPoolExportPointer(&pointer, memory->address);
  if (result != kSuccess) resourceOf(descriptor).reset();
  check(result, "cuMemPoolExportPointer");
  exported["pool"] = descriptor;
  exported["handle"] = toBuffer(call.Env(), pointer.bytes);
  return exported;
}

// The driver takes whole pages only.
Napi::Value exportDmaBuf(const Call& call) {
  const auto memory = fromHandle<GpuMemory>(call[0]);
  const size_t offset = toSize(call[1]);
  const size_t length = toSize(call[2]);
  requireInside(offset, length, memory->size);
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const Pointer start = memory->address + offset;
  const size_t lead = start % page;
  const Current current(memory->device->context);
  int number = -1;
  const auto attempt = [&](unsigned long long flags) {
    return driver().cuMemGetHandleForAddressRange(
        &number, start - lead, (lead + length + page - 1) / page * page, kRangeDmaBuf, flags);
  };
  // A NIC reaches the GPU over PCIe. Drivers before CUDA 12.8, and some GPUs, refuse that flag.
  if (attempt(kDmaBufOverPcie) != kSuccess) check(attempt(0), "cuMemGetHandleForAddressRange");
  auto exported = Napi::Object::New(call.Env());
  exported["descriptor"] = toDescriptor(call.Env(), number);
  exported["offset"] = static_cast<double>(lead);
  return exported;
}

const Exports kExporting([](Napi::Object exports) {
  define<exportIpc>(exports, "cudaExportIpc");
  define<exportChunk>(exports, "cudaExportChunk");
  define<exportPooled>(exports, "cudaExportPooled");
  define<exportDmaBuf>(exports, "cudaExportDmaBuf");
});

}  // namespace
}  // namespace hawser::cuda
