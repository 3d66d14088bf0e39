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

// Its context must outlive it. A thread that waits on it sleeps instead of spinning.
struct Event {
  explicit Event(CUctx_st* context) : context(context) {
    const Current current(context);
    HAWSER_CU(cuEventCreate, &event, kEventBlockingSync | kEventDisableTiming);
  }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() {
    const Current current(context);
    driver().cuEventDestroy_v2(event);
  }

  void wait() const {
    const Current current(context);
    HAWSER_CU(cuEventSynchronize, event);
  }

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
