#pragma once

#include "binding/resource.h"
#include "cuda/prototypes.h"

namespace hawser::cuda {

struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HAWSER_MEMBER(symbol, parameters) Result(*symbol) parameters = nullptr;
  HAWSER_CUDA_FUNCTIONS(HAWSER_MEMBER)
  HAWSER_CUDA_NEWER_FUNCTIONS(HAWSER_MEMBER)
  HAWSER_CUDA_CONTEXT_FUNCTIONS(HAWSER_MEMBER)
#undef HAWSER_MEMBER
};

// Loads libcuda on first use, and throws if it cannot.
const Driver& driver();

void check(Result result, const char* call);

#define HAWSER_CU(symbol, ...) check(driver().symbol(__VA_ARGS__), #symbol)

// Makes a context current for one scope, and leaves the thread as other libraries had it. It never
// throws, so that destructors can use it: if the context is gone, the calls in its scope fail.
class Current {
 public:
  explicit Current(CUctx_st* context)
      : pushed_(driver().cuCtxPushCurrent_v2(context) == kSuccess) {}
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    CUctx_st* popped = nullptr;
    if (pushed_) driver().cuCtxPopCurrent_v2(&popped);
  }

 private:
  bool pushed_;
};

// A GPU's primary context, which the CUDA runtime and PyTorch use too.
struct Device : Resource {
  explicit Device(int ordinal);
  ~Device() override;
  int device = 0;
  CUctx_st* context = nullptr;
};

// A driver's answer that may be "not yet".
inline bool isDone(Result result, const char* call) {
  if (result != kNotReady) check(result, call);
  return result == kSuccess;
}

}  // namespace hawser::cuda
