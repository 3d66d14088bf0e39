#include "cuda/driver.h"

#include <dlfcn.h>

namespace hawser::cuda {
namespace {

void* found(void* address) {
  if (address != nullptr) return address;
  const char* reason = dlerror();
  throw Failure("CUDA_NO_DRIVER", reason != nullptr ? reason : "libcuda.so.1 did not load");
}

// The library stays loaded: it runs threads of its own.
Driver load() {
  void* library = found(dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL));
  Driver loaded;
#define HAWSER_LOAD(symbol, parameters) \
  loaded.symbol = reinterpret_cast<decltype(loaded.symbol)>(found(dlsym(library, #symbol)));
  HAWSER_CUDA_FUNCTIONS(HAWSER_LOAD)
#undef HAWSER_LOAD
#define HAWSER_TRY(symbol, parameters) \
  loaded.symbol = reinterpret_cast<decltype(loaded.symbol)>(dlsym(library, #symbol));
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
