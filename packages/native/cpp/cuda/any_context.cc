// The CUDA runtime works in the current context. With none it opens GPU 0's primary context, which
// then takes hundreds of megabytes of that GPU until the process ends.
#include <optional>

#include "binding/exports.h"
#include "cuda/driver.h"

namespace hawser::cuda {
namespace {

int countGpus() {
  try {
    int count = 0;
    if (driver().cuCtxCreate_v2 == nullptr) return 0;
    HAWSER_CU(cuInit, 0);
    HAWSER_CU(cuDeviceGetCount, &count);
    return count;
  } catch (const Failure&) {
    return 0;
  }
}

// Of a GPU that this process uses already.
std::optional<int> ordinalInUse(int count) {
  for (int ordinal = 0; ordinal < count; ordinal++) {
    int device = 0;
    unsigned flags = 0;
    int active = 0;
    HAWSER_CU(cuDeviceGet, &device, ordinal);
    HAWSER_CU(cuDevicePrimaryCtxGetState, device, &flags, &active);
    if (active != 0) return ordinal;
  }
  return std::nullopt;
}

// Current while it lives, on the first GPU that admits one.
class TemporaryContext {
 public:
  explicit TemporaryContext(int count) {
    for (int ordinal = 0, device = 0; ordinal < count; ordinal++) {
      HAWSER_CU(cuDeviceGet, &device, ordinal);
      if (driver().cuCtxCreate_v2(&context_, 0, device) == kSuccess) return;
    }
    context_ = nullptr;
  }
  TemporaryContext(const TemporaryContext&) = delete;
  TemporaryContext& operator=(const TemporaryContext&) = delete;
  ~TemporaryContext() {
    if (context_ != nullptr) driver().cuCtxDestroy_v2(context_);
  }

 private:
  CUctx_st* context_ = nullptr;
};

Napi::Value inAnyContext(const Call& call) {
  require(call[0].IsFunction(), "a function");
  const auto work = call[0].As<Napi::Function>();
  const int count = countGpus();
  if (const std::optional<int> ordinal = ordinalInUse(count)) {
    const Device device(*ordinal);
    const Current current(device.context);
    return work.Call({});
  }
  const TemporaryContext temporary(count);
  return work.Call({});
}

const Exports kAnyContext([](Napi::Object exports) {
  define<inAnyContext>(exports, "cudaInAnyContext");
});

}  // namespace
}  // namespace hawser::cuda
