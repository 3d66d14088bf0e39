#include <cstring>

#include "binding/background.h"
#include "binding/exports.h"
#include "cuda/queue.h"

namespace hawser {
namespace cuda {
namespace {

template <size_t length>
Napi::Value toBuffer(Napi::Env env, const std::array<unsigned char, length>& bytes) {
  return Napi::Buffer<unsigned char>::Copy(env, bytes.data(), length);
}

// Makes no context, so it claims no device memory.
Napi::Value listDevices(const Call& call) {
  HAWSER_CU(cuInit, 0);
  int count = 0;
  HAWSER_CU(cuDeviceGetCount, &count);
  auto list = Napi::Array::New(call.Env());
  for (int ordinal = 0; ordinal < count; ordinal++) {
    int device = 0;
    Uuid uuid{};
    std::array<char, 256> name{};
    HAWSER_CU(cuDeviceGet, &device, ordinal);
    HAWSER_CU(cuDeviceGetUuid_v2, &uuid, device);
    HAWSER_CU(cuDeviceGetName, name.data(), name.size() - 1, device);
    auto entry = Napi::Object::New(call.Env());
    entry["uuid"] = toBuffer(call.Env(), uuid);
    entry["name"] = name.data();
    list[list.Length()] = entry;
  }
  return list;
}

Napi::Value openDevice(const Call& call) {
  return toHandle(call.Env(), std::make_shared<Device>(static_cast<int>(toSize(call[0]))));
}

template <std::shared_ptr<GpuMemory> (*allocator)(const std::shared_ptr<Device>&, size_t)>
Napi::Value allocate(const Call& call) {
  return toHandle(call.Env(), allocator(fromHandle<Device>(call[0]), toSize(call[1])));
}

// The ordinal of the device that a pointer belongs to.
Napi::Value locate(const Call& call) {
  int ordinal = 0;
  HAWSER_CU(cuPointerGetAttribute, &ordinal, kPointerDeviceOrdinal, toAddress(call[0]));
  return Napi::Number::New(call.Env(), ordinal);
}

Napi::Value wrap(const Call& call) {
  return toHandle(call.Env(), borrowMemory(fromHandle<Device>(call[0]), toAddress(call[1])));
}

Napi::Value sizeOf(const Call& call) {
  return Napi::Number::New(call.Env(), static_cast<double>(fromHandle<GpuMemory>(call[0])->size));
}

Napi::Value exportHandle(const Call& call) {
  return toBuffer(call.Env(), exportMemory(fromHandle<GpuMemory>(call[0])));
}

Napi::Value importHandle(const Call& call) {
  const Bytes bytes = toBytes(call[1]);
  IpcHandle handle{};
  require(bytes.size == handle.size(), "an IPC handle of 64 bytes");
  std::memcpy(handle.data(), bytes.data, handle.size());
  return toHandle(call.Env(), importMemory(fromHandle<Device>(call[0]), handle));
}

Napi::Value loadKernel(const Call& call) {
  return toHandle(call.Env(),
                  std::make_shared<Kernel>(fromHandle<Device>(call[0]), call[1].As<Napi::String>(),
                                           call[2].As<Napi::String>()));
}

Napi::Value createQueue(const Call& call) {
  return toHandle(call.Env(), std::make_shared<Queue>(fromHandle<Device>(call[0])));
}

// (queue, target, source, ...plan), then (kernel, tiles, threads) for a launch.
Napi::Value enqueue(const Call& call) {
  const auto queue = fromHandle<Queue>(call[0]);
  Operands operands{fromHandle<GpuMemory>(call[1]), fromHandle<GpuMemory>(call[2])};
  const Plan plan(call, 3, operands.target->size, operands.source->size);
  if (call[9].IsUndefined()) {
    queue->copy(std::move(operands), plan);
  } else {
    queue->launch(std::move(operands), plan,
                  {fromHandle<Kernel>(call[9]), static_cast<unsigned>(toSize(call[10])),
                   static_cast<unsigned>(toSize(call[11]))});
  }
  return {};
}

Napi::Value poll(const Call& call) {
  return Napi::Number::New(call.Env(), static_cast<double>(fromHandle<Queue>(call[0])->poll()));
}

// Resolves, on the event loop, once the event has happened.
Napi::Value whenDone(Napi::Env env, std::shared_ptr<Device> device, std::shared_ptr<Event> event) {
  // Members die in reverse order, so the context outlives the event.
  struct Held {
    std::shared_ptr<Device> device;
    std::shared_ptr<Event> event;
  };
  return Background::run(env, [held = Held{std::move(device), std::move(event)}] {
    if (held.event) held.event->wait();
  });
}

Napi::Value waitForQueue(const Call& call) {
  return whenDone(call.Env(), fromHandle<Device>(call[0]), fromHandle<Queue>(call[1])->oldest());
}

// The device settles whose default stream is meant by 0, 1 or 2.
Napi::Value waitForStream(const Call& call) {
  auto device = fromHandle<Device>(call[0]);
  auto* stream = toPointer<CUstream_st>(call[1]);
  const Current fallback(device->context);
  CUctx_st* context = nullptr;
  HAWSER_CU(cuStreamGetCtx, stream, &context);
  const Current current(context);
  auto event = std::make_shared<Event>(context);
  HAWSER_CU(cuEventRecord, event->event, stream);
  if (driver().cuEventQuery(event->event) == kSuccess) return {};
  return whenDone(call.Env(), std::move(device), std::move(event));
}

}  // namespace
}  // namespace cuda

const Exports kCuda([](Napi::Object exports) {
  define<cuda::listDevices>(exports, "cudaListDevices");
  define<cuda::openDevice>(exports, "cudaOpenDevice");
  define<cuda::allocate<cuda::allocateZeroed>>(exports, "cudaAllocate");
  define<cuda::allocate<cuda::allocatePinned>>(exports, "cudaAllocatePinned");
  define<cuda::locate>(exports, "cudaLocate");
  define<cuda::wrap>(exports, "cudaWrap");
  define<cuda::sizeOf>(exports, "cudaSizeOf");
  define<cuda::exportHandle>(exports, "cudaExport");
  define<cuda::importHandle>(exports, "cudaImport");
  define<cuda::loadKernel>(exports, "cudaLoadKernel");
  define<cuda::createQueue>(exports, "cudaCreateQueue");
  define<cuda::enqueue>(exports, "cudaEnqueue");
  define<cuda::poll>(exports, "cudaPoll");
  define<cuda::waitForQueue>(exports, "cudaWaitForQueue");
  define<cuda::waitForStream>(exports, "cudaWaitForStream");
});

}  // namespace hawser
