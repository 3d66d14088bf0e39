// A strict stand-in for libcuda, with two GPUs. The CPU cannot touch its device memory, work is
// done only when somebody asks whether it has been, and any misuse aborts the process.
//
//   FAKE_CUDA_LOG=file          appends the name of every call
//   FAKE_CUDA_FAIL=call:code    makes that call fail
//   FAKE_CUDA_DELAY_US=n        how long queued work takes; 20 by default
//   FAKE_CUDA_BUSY_MS=n         how long the default stream stays busy after each event's recording
#pragma once

#include <cstdint>
#include <mutex>
#include <string>

#include "cuda/prototypes.h"

using namespace hawser::cuda;

#define DECLARE(symbol, parameters) extern "C" Result symbol parameters;
HAWSER_CUDA_FUNCTIONS(DECLARE)

// For the fake of a NIC: the bytes behind a device pointer, or null if it is not one.
extern "C" void* fakeCudaBytes(unsigned long long pointer, size_t size);

struct CUctx_st {
  int device = 0;
  int holds = 0;
};

namespace fake {

constexpr int kDevices = 2;
constexpr int kHost = -1;
constexpr auto kInvalidValue = static_cast<Result>(1);
constexpr auto kOutOfMemory = static_cast<Result>(2);
constexpr auto kInvalidDevice = static_cast<Result>(101);
constexpr auto kInvalidContext = static_cast<Result>(201);
constexpr auto kInvalidHandle = static_cast<Result>(400);

void expect(bool condition, const char* rule);
long setting(const char* name, long fallback);
std::mutex& mutex();

// Logs the call, and gives the error that it should fail with, if any.
Result enter(const char* call);

// Aborts if there is none.
CUctx_st* current();

struct Located {
  uint8_t* data;
  int device;
};

// Aborts unless the range lies in one live allocation or mapping.
Located locate(Pointer pointer, size_t size);

}  // namespace fake

#define ENTER()                         \
  std::unique_lock lock(fake::mutex()); \
  if (const Result injected = fake::enter(__func__)) return injected
