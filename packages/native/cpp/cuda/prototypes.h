// The part of the CUDA driver's interface that the addon calls, so that it builds without the
// toolkit. test/prototypes/cuda.cc compares all of it with cuda.h.
#pragma once

#include <array>
#include <cstddef>

struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUmod_st;
struct CUstream_st;

namespace hawser::cuda {

enum Result : int { kSuccess = 0, kNotReady = 600 };
enum PointerAttribute : int { kPointerDeviceOrdinal = 9 };
using Pointer = unsigned long long;
using Uuid = std::array<unsigned char, 16>;
using IpcHandle = std::array<unsigned char, 64>;

constexpr unsigned kStreamNonBlocking = 1;
constexpr unsigned kEventBlockingSync = 1;
constexpr unsigned kEventDisableTiming = 2;
constexpr unsigned kHostPortable = 1;
constexpr unsigned kHostDeviceMap = 2;
constexpr unsigned kIpcLazyPeerAccess = 1;

}  // namespace hawser::cuda

// X(symbol, parameters). Each returns a Result.
// clang-format off
#define HAWSER_CUDA_FUNCTIONS(X)                                                        \
  X(cuInit, (unsigned))                                                                 \
  X(cuGetErrorName, (Result, const char**))                                             \
  X(cuDeviceGetCount, (int*))                                                           \
  X(cuDeviceGet, (int*, int))                                                           \
  X(cuDeviceGetName, (char*, int, int))                                                 \
  X(cuDeviceGetUuid_v2, (Uuid*, int))                                                   \
  X(cuDevicePrimaryCtxRetain, (CUctx_st**, int))                                        \
  X(cuDevicePrimaryCtxRelease_v2, (int))                                                \
  X(cuCtxPushCurrent_v2, (CUctx_st*))                                                   \
  X(cuCtxPopCurrent_v2, (CUctx_st**))                                                   \
  X(cuMemAlloc_v2, (Pointer*, size_t))                                                  \
  X(cuMemFree_v2, (Pointer))                                                            \
  X(cuMemHostAlloc, (void**, size_t, unsigned))                                         \
  X(cuMemFreeHost, (void*))                                                             \
  X(cuMemGetAddressRange_v2, (Pointer*, size_t*, Pointer))                              \
  X(cuPointerGetAttribute, (void*, PointerAttribute, Pointer))                          \
  X(cuMemsetD8Async, (Pointer, unsigned char, size_t, CUstream_st*))                    \
  X(cuMemcpyAsync, (Pointer, Pointer, size_t, CUstream_st*))                            \
  X(cuIpcGetMemHandle, (IpcHandle*, Pointer))                                           \
  X(cuIpcOpenMemHandle_v2, (Pointer*, IpcHandle, unsigned))                             \
  X(cuIpcCloseMemHandle, (Pointer))                                                     \
  X(cuStreamCreate, (CUstream_st**, unsigned))                                          \
  X(cuStreamDestroy_v2, (CUstream_st*))                                                 \
  X(cuStreamSynchronize, (CUstream_st*))                                                \
  X(cuStreamGetCtx, (CUstream_st*, CUctx_st**))                                         \
  X(cuEventCreate, (CUevent_st**, unsigned))                                            \
  X(cuEventDestroy_v2, (CUevent_st*))                                                   \
  X(cuEventRecord, (CUevent_st*, CUstream_st*))                                         \
  X(cuEventQuery, (CUevent_st*))                                                        \
  X(cuEventSynchronize, (CUevent_st*))                                                  \
  X(cuModuleLoadData, (CUmod_st**, const void*))                                        \
  X(cuModuleUnload, (CUmod_st*))                                                        \
  X(cuModuleGetFunction, (CUfunc_st**, CUmod_st*, const char*))                         \
  X(cuLaunchKernel, (CUfunc_st*, unsigned, unsigned, unsigned, unsigned, unsigned,      \
                     unsigned, unsigned, CUstream_st*, void**, void**))
// clang-format on
