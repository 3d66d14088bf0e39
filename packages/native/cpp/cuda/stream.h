// The driver's streams, events and modules, each destroyed with its owner.
#pragma once

#include "cuda/driver.h"

namespace hawser::cuda {

struct Stream {
  explicit Stream(std::shared_ptr<Device> on) : device(std::move(on)) {
    const Current current(device->context);
    HAWSER_CU(cuStreamCreate, &stream, kStreamNonBlocking);
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() {
    const Current current(device->context);
    driver().cuStreamDestroy_v2(stream);
  }

  std::shared_ptr<Device> device;
  CUstream_st* stream = nullptr;
};

// A thread that waits on it sleeps instead of spinning.
struct Event : Resource {
  // The context is the device's own, unless a caller's stream has another.
  explicit Event(std::shared_ptr<Device> on, CUctx_st* other = nullptr)
      : device(std::move(on)), context(other != nullptr ? other : device->context) {
    const Current current(context);
    HAWSER_CU(cuEventCreate, &event, kEventBlockingSync | kEventDisableTiming);
  }
  ~Event() override {
    const Current current(context);
    driver().cuEventDestroy_v2(event);
  }

  void wait() const {
    const Current current(context);
    HAWSER_CU(cuEventSynchronize, event);
  }

  [[nodiscard]] bool happened() const {
    const Current current(context);
    return isDone(driver().cuEventQuery(event), "cuEventQuery");
  }

  std::shared_ptr<Device> device;
  CUctx_st* context;
  CUevent_st* event = nullptr;
};

struct Kernel : Resource {
  Kernel(std::shared_ptr<Device> on, const std::string& ptx, const std::string& name)
      : device(std::move(on)) {
    const Current current(device->context);
    HAWSER_CU(cuModuleLoadData, &module, ptx.c_str());
    const Result result = driver().cuModuleGetFunction(&function, module, name.c_str());
    if (result != kSuccess) driver().cuModuleUnload(module);
    check(result, "cuModuleGetFunction");
  }
  ~Kernel() override {
    const Current current(device->context);
    driver().cuModuleUnload(module);
  }

  std::shared_ptr<Device> device;
  CUmod_st* module = nullptr;
  CUfunc_st* function = nullptr;
};

}  // namespace hawser::cuda
