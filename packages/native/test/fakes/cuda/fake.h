// A strict stand-in for libcuda, with two GPUs. The CPU cannot touch its device memory, work is
// done only when somebody asks whether it has been, a freed address is the next to be given out,
// and any misuse aborts the process. So does leaving anything in a context as it is released.
//
//   CUDA_VISIBLE_DEVICES=1,0          as with the real one, by number only
//   FAKE_CUDA_LOG=file                appends the name of every call
//   FAKE_CUDA_FAIL=call:code[:times]  makes that call fail, or with * every call
//   FAKE_CUDA_SLOW=call               makes that call take 100 ms
//   FAKE_CUDA_DELAY_US=n              how long queued work takes; 20 by default. With 0 it is
//                                     done as it is queued
//   FAKE_CUDA_FREE_WAITS=1            cuMemFree first waits for queued work, as a real one does
//   FAKE_CUDA_PEER_ACCESS=0           the GPUs cannot reach each other
//   FAKE_CUDA_LAUNCH_DELAY_US=n       how much longer a kernel takes, as on a busy GPU
//   FAKE_CUDA_EXCLUSIVE=0             that GPU is another process's, in exclusive-process mode
//   FAKE_CUDA_OTHER_ADDRESS=1         GPUs see registered host memory at another address
//   FAKE_CUDA_STALE_IN_THE_WAY=1      a handle does not open while an older allocation at its
//                                     owner's address is mapped
//
// The log also gets "context n" as a GPU's context is made, and "freed while mapped" for a
// cuMemFree that another process's mapping makes undefined.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>

#include "cuda/prototypes.h"

using namespace hawser::cuda;

#define DECLARE(symbol, parameters) extern "C" Result symbol parameters;
HAWSER_CUDA_FUNCTIONS(DECLARE)
HAWSER_CUDA_NEWER_FUNCTIONS(DECLARE)
HAWSER_CUDA_CONTEXT_FUNCTIONS(DECLARE)

// For the fake of a NIC: the bytes behind a device pointer, or null if it is not one. A dma-buf is
// a file that holds its range's pointer and size, in 8 bytes each.
extern "C" void* fakeCudaBytes(unsigned long long pointer, size_t size);
// As any call to the CUDA runtime does, it opens the first GPU for good unless a context is
// current.
extern "C" void fakeCudaRuntimeCall();

struct CUctx_st {
  int device = 0;
  int holds = 0;
  // Allocations, mappings, streams, events and modules.
  int objects = 0;
};

namespace fake {

constexpr int kDevices = 2;
constexpr auto kInvalidValue = static_cast<Result>(1);
constexpr auto kOutOfMemory = static_cast<Result>(2);
constexpr auto kInvalidDevice = static_cast<Result>(101);
constexpr auto kInvalidContext = static_cast<Result>(201);
constexpr auto kAlreadyMapped = static_cast<Result>(208);
constexpr auto kNoPeerAccess = static_cast<Result>(217);
constexpr auto kInvalidHandle = static_cast<Result>(400);
constexpr auto kNotFound = static_cast<Result>(500);

void expect(bool condition, const char* rule);
long setting(const char* name, long fallback);
std::mutex& mutex();

// Logs the call, and gives the error that it should fail with, if any.
Result enter(const char* call);

void log(const std::string& line);

// Aborts if there is none.
CUctx_st* current();

// Devices have the same numbers in every process, and ordinals do not. -1 if there is none.
int deviceAt(int ordinal);
int ordinalOf(int device);
bool canReach(int device, int other);
bool hasEnabled(int device, int other);

// Counts as one of the current context's objects while it lives.
struct Counted {
  Counted() { context->objects++; }
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  ~Counted() { context->objects--; }
  CUctx_st* const context = current();
};

// Aborts unless the range lies in one live allocation or mapping. A kernel gives its device, which
// must have access.
uint8_t* locate(Pointer pointer, size_t size, int device = -1);

}  // namespace fake

#define ENTER()                         \
  std::unique_lock lock(fake::mutex()); \
  if (const Result injected = fake::enter(__func__)) return injected
