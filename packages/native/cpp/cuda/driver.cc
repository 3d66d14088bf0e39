#include "cuda/driver.h"

#include "posix/shared_library.h"

namespace hawser::cuda {
namespace {

Driver load() {
  const SharedLibrary library("CUDA_NO_DRIVER", {"libcuda.so.1"});
  Driver loaded;
#define HAWSER_LOAD(symbol, parameters) library.need(loaded.symbol, #symbol);
  HAWSER_CUDA_FUNCTIONS(HAWSER_LOAD)
#undef HAWSER_LOAD
#define HAWSER_TRY(symbol, parameters) library.find(loaded.symbol, #symbol);
  HAWSER_CUDA_NEWER_FUNCTIONS(HAWSER_TRY)
  HAWSER_CUDA_CONTEXT_FUNCTIONS(HAWSER_TRY)
#undef HAWSER_TRY
  return loaded;
}

}  // namespace

const Driver& driver() {
  static const Driver loaded = load();
  return loaded;
}

void check(Result result, const char* call) {
  if (result == kSuccess) return;
  const char* name = nullptr;
  driver().cuGetErrorName(result, &name);
  const std::string code = name != nullptr ? name : "CUDA_ERROR_" + std::to_string(result);
  throw Failure(code, std::string(call) + ": " + code);
}

Device::Device(int ordinal) {
  HAWSER_CU(cuDeviceGet, &device, ordinal);
  HAWSER_CU(cuDevicePrimaryCtxRetain, &context, device);
}

Device::~Device() { driver().cuDevicePrimaryCtxRelease_v2(device); }

}  // namespace hawser::cuda
