// Contexts, and what every call goes through.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>

#include "fake.h"

namespace {

bool initialized = false;
std::array<CUctx_st, fake::kDevices> contexts;

// Plain data, since the driver is still called while a thread's other variables are destroyed.
thread_local std::array<CUctx_st*, 8> stack;
thread_local size_t depth = 0;

Result injected(const std::string& call) {
  const char* text = std::getenv("FAKE_CUDA_FAIL");
  if (text == nullptr) return kSuccess;
  const std::string rule = text;
  const size_t colon = rule.find(':');
  if (rule.substr(0, colon) != call && rule.substr(0, colon) != "*") return kSuccess;
  char* rest = nullptr;
  const long code = std::strtol(text + colon + 1, &rest, 10);
  static auto& failures = *new std::map<std::string, long>;
  const bool spent = *rest == ':' && failures[rule]++ >= std::strtol(rest + 1, nullptr, 10);
  return spent ? kSuccess : static_cast<Result>(code);
}

}  // namespace

void fake::expect(bool condition, const char* rule) {
  if (condition) return;
  std::fprintf(stderr, "fake libcuda: %s\n", rule);
  std::abort();
}

long fake::setting(const char* name, long fallback) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtol(text, nullptr, 10) : fallback;
}

std::mutex& fake::mutex() {
  static auto* const instance = new std::mutex;
  return *instance;
}

void fake::log(const std::string& line) {
  static const char* const path = std::getenv("FAKE_CUDA_LOG");
  static const int file =
      path != nullptr ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600) : -1;
  if (file >= 0) dprintf(file, "%s\n", line.c_str());
}

Result fake::enter(const char* call) {
  const std::string name = call;
  expect(initialized || name == "cuInit", "a call before cuInit");
  log(name);
  const char* slow = std::getenv("FAKE_CUDA_SLOW");
  if (slow != nullptr && name == slow) usleep(100'000);
  return injected(name);
}

CUctx_st* fake::current() {
  expect(depth > 0, "a call with no current context");
  expect(stack[depth - 1]->holds > 0, "a call in a context that was released");
  return stack[depth - 1];
}

Result cuInit(unsigned flags) {
  ENTER();
  initialized = true;
  if (fake::deviceAt(0) < 0) return static_cast<Result>(100);
  return flags == 0 ? kSuccess : fake::kInvalidValue;
}

Result cuGetErrorName(Result result, const char** name) {
  static const auto& names = *new std::map<int, const char*>{
      {1, "CUDA_ERROR_INVALID_VALUE"},
      {2, "CUDA_ERROR_OUT_OF_MEMORY"},
      {4, "CUDA_ERROR_DEINITIALIZED"},
      {46, "CUDA_ERROR_DEVICE_UNAVAILABLE"},
      {100, "CUDA_ERROR_NO_DEVICE"},
      {201, "CUDA_ERROR_INVALID_CONTEXT"},
      {208, "CUDA_ERROR_ALREADY_MAPPED"},
      {217, "CUDA_ERROR_PEER_ACCESS_UNSUPPORTED"},
      {222, "CUDA_ERROR_UNSUPPORTED_PTX_VERSION"},
      {400, "CUDA_ERROR_INVALID_HANDLE"},
      {700, "CUDA_ERROR_ILLEGAL_ADDRESS"},
      {712, "CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED"},
      {801, "CUDA_ERROR_NOT_SUPPORTED"},
  };
  const auto found = names.find(result);
  *name = found != names.end() ? found->second : nullptr;
  return *name != nullptr ? kSuccess : fake::kInvalidValue;
}

Result cuDevicePrimaryCtxRetain(CUctx_st** context, int ordinal) {
  ENTER();
  const int device = fake::deviceAt(ordinal);
  if (device == fake::setting("FAKE_CUDA_EXCLUSIVE", -1)) return static_cast<Result>(46);
  *context = &contexts.at(device);
  (*context)->device = device;
  if ((*context)->holds++ == 0) fake::log("context " + std::to_string(device));
  return kSuccess;
}

Result cuDevicePrimaryCtxRelease_v2(int ordinal) {
  ENTER();
  CUctx_st& context = contexts.at(fake::deviceAt(ordinal));
  fake::expect(context.holds-- > 0, "a context released too often");
  fake::expect(context.holds > 0 || context.objects == 0, "a leak in a context that was released");
  return kSuccess;
}

Result cuDevicePrimaryCtxGetState(int ordinal, unsigned* flags, int* active) {
  ENTER();
  *flags = 0;
  *active = contexts.at(fake::deviceAt(ordinal)).holds > 0 ? 1 : 0;
  return kSuccess;
}

Result cuCtxCreate_v2(CUctx_st** context, unsigned /*flags*/, int ordinal) {
  ENTER();
  const int device = fake::deviceAt(ordinal);
  if (device == fake::setting("FAKE_CUDA_EXCLUSIVE", -1)) return static_cast<Result>(46);
  *context = new CUctx_st{device, 1};
  return cuCtxPushCurrent_v2(*context);
}

Result cuCtxDestroy_v2(CUctx_st* context) {
  ENTER();
  fake::expect(context == fake::current(), "a context destroyed under another");
  depth--;
  delete context;
  return kSuccess;
}

void fakeCudaRuntimeCall() {
  CUctx_st* context = nullptr;
  if (depth == 0 && cuInit(0) == kSuccess) cuDevicePrimaryCtxRetain(&context, 0);
}

Result cuCtxPushCurrent_v2(CUctx_st* context) {
  fake::expect(depth < stack.size(), "contexts pushed and never popped");
  stack[depth++] = context;
  return kSuccess;
}

Result cuCtxPopCurrent_v2(CUctx_st** context) {
  fake::expect(depth > 0, "a pop with no push");
  *context = stack[--depth];
  return kSuccess;
}
