#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "fake.h"

namespace {

bool initialized = false;
std::array<CUctx_st, fake::kDevices> contexts;

// Plain data, since the driver is still called while a thread's other variables are destroyed.
thread_local std::array<CUctx_st*, 8> stack;
thread_local size_t depth = 0;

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

Result fake::enter(const char* call) {
  const std::string name = call;
  expect(initialized || name == "cuInit", "a call before cuInit");
  static const char* const path = std::getenv("FAKE_CUDA_LOG");
  static const int log =
      path != nullptr ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600) : -1;
  if (log >= 0) dprintf(log, "%s\n", call);
  const char* failing = std::getenv("FAKE_CUDA_FAIL");
  if (failing == nullptr || std::string(failing).rfind(name + ":", 0) != 0) return kSuccess;
  return static_cast<Result>(std::strtol(failing + name.size() + 1, nullptr, 10));
}

CUctx_st* fake::current() {
  expect(depth > 0, "a call with no current context");
  expect(stack[depth - 1]->holds > 0, "a call in a context that was released");
  return stack[depth - 1];
}

Result cuInit(unsigned flags) {
  ENTER();
  initialized = true;
  return flags == 0 ? kSuccess : fake::kInvalidValue;
}

Result cuGetErrorName(Result result, const char** name) {
  switch (static_cast<int>(result)) {
    case 1:
      *name = "CUDA_ERROR_INVALID_VALUE";
      break;
    case 2:
      *name = "CUDA_ERROR_OUT_OF_MEMORY";
      break;
    case 100:
      *name = "CUDA_ERROR_NO_DEVICE";
      break;
    case 201:
      *name = "CUDA_ERROR_INVALID_CONTEXT";
      break;
    case 400:
      *name = "CUDA_ERROR_INVALID_HANDLE";
      break;
    case 700:
      *name = "CUDA_ERROR_ILLEGAL_ADDRESS";
      break;
    default:
      *name = nullptr;
      return fake::kInvalidValue;
  }
  return kSuccess;
}

Result cuDeviceGetCount(int* count) {
  ENTER();
  *count = fake::kDevices;
  return kSuccess;
}

Result cuDeviceGet(int* device, int ordinal) {
  ENTER();
  *device = ordinal;
  return ordinal >= 0 && ordinal < fake::kDevices ? kSuccess : fake::kInvalidDevice;
}

Result cuDeviceGetName(char* name, int length, int device) {
  ENTER();
  std::snprintf(name, length, "Fake GPU %d", device);
  return kSuccess;
}

Result cuDeviceGetUuid_v2(Uuid* uuid, int device) {
  ENTER();
  uuid->fill(0xf0 + device);
  return kSuccess;
}

Result cuDevicePrimaryCtxRetain(CUctx_st** context, int device) {
  ENTER();
  *context = &contexts.at(device);
  (*context)->device = device;
  (*context)->holds++;
  return kSuccess;
}

Result cuDevicePrimaryCtxRelease_v2(int device) {
  ENTER();
  fake::expect(contexts.at(device).holds-- > 0, "a context released too often");
  return kSuccess;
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
