#include <random>

#include "binding/exports.h"
#include "cuda/driver.h"

namespace hawser::cuda {
namespace {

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
    std::array<char, 32> bus{};
    HAWSER_CU(cuDeviceGet, &device, ordinal);
    HAWSER_CU(cuDeviceGetUuid_v2, &uuid, device);
    HAWSER_CU(cuDeviceGetName, name.data(), name.size() - 1, device);
    // A virtual GPU may be on no bus.
    driver().cuDeviceGetPCIBusId(bus.data(), bus.size() - 1, device);
    auto entry = Napi::Object::New(call.Env());
    entry["uuid"] = Napi::Buffer<unsigned char>::Copy(call.Env(), uuid.data(), uuid.size());
    entry["name"] = name.data();
    entry["bus"] = bus.data();
    list[list.Length()] = entry;
  }
  return list;
}

Napi::Value openDevice(const Call& call) {
  return toHandle(call.Env(), std::make_shared<Device>(static_cast<int>(toSize(call[0]))));
}

Napi::Value enablePeer(const Call& call) {
  const auto from = fromHandle<Device>(call[0]);
  const auto to = fromHandle<Device>(call[1]);
  int possible = 0;
  HAWSER_CU(cuDeviceCanAccessPeer, &possible, from->device, to->device);
  if (possible == 0) return Napi::Boolean::New(call.Env(), false);
  const Current current(from->context);
  const Result result = driver().cuCtxEnablePeerAccess(to->context, 0);
  return Napi::Boolean::New(call.Env(), result == kSuccess || result == kPeerAccessAlreadyEnabled);
}

// A pid would not do: containers repeat them.
Napi::Value processName(const Call& call) {
  static const std::string name = [] {
    std::random_device random;
    std::string digits;
    for (int i = 0; i < 4; i++) digits += std::to_string(random());
    return digits;
  }();
  return Napi::String::New(call.Env(), name);
}

const Exports kDevices([](Napi::Object exports) {
  define<listDevices>(exports, "cudaListDevices");
  define<openDevice>(exports, "cudaOpenDevice");
  define<enablePeer>(exports, "cudaEnablePeer");
  define<processName>(exports, "cudaProcessName");
});

}  // namespace
}  // namespace hawser::cuda
