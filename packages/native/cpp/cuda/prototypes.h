// The part of the CUDA driver's interface that the addon calls, so that it builds without the
// toolkit. test/prototypes/cuda.cc compares all of it with cuda.h.
#pragma once

#include <array>
#include <cstddef>

struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUgraph_st;
struct CUgraphExec_st;
struct CUgraphNode_st;
struct CUmemPoolHandle_st;
struct CUmod_st;
struct CUstream_st;

namespace hawser::cuda {

enum Result : int { kSuccess = 0, kNotReady = 600, kPeerAccessAlreadyEnabled = 704 };
enum PointerAttribute : int {
  kPointerMemoryType = 2,
  kPointerBufferId = 7,
  kPointerIsManaged = 8,
  kPointerDeviceOrdinal = 9,
  kPointerIsIpcCapable = 10,
  kPointerPool = 17,
};
enum HandleType : int { kHandleDescriptor = 1 };
enum RangeHandleType : int { kRangeDmaBuf = 1 };
using Pointer = unsigned long long;
using Chunk = unsigned long long;
using Uuid = std::array<unsigned char, 16>;
using IpcHandle = std::array<unsigned char, 64>;

struct PoolPointer {
  IpcHandle bytes;
};

// Lets one GPU read and write.
struct Access {
  int locationType = 1;
  int device = 0;
  int flags = 3;
};

// A copy of `height` rows, between unified addresses.
struct Rectangle {
  struct Side {
    std::array<size_t, 2> corner{};
    int memoryType = 4;
    void* host = nullptr;
    Pointer address = 0;
    void* array = nullptr;
    size_t pitch = 0;
  };
  Side source;
  Side target;
  size_t width = 0;
  size_t height = 0;
};

// A launch, as a graph holds it.
struct KernelNode {
  CUfunc_st* function = nullptr;
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  unsigned sharedBytes = 0;
  void** parameters = nullptr;
  std::array<void*, 3> unused{};
};

// For a batch of copies: each reads its source in stream order.
struct CopyAttributes {
  int sourceAccessOrder = 1;
  std::array<int, 4> locationHints{};
  unsigned flags = 0;
};

constexpr unsigned kMemoryTypeDevice = 2;
constexpr unsigned kStreamNonBlocking = 1;
constexpr unsigned kEventBlockingSync = 1;
constexpr unsigned kEventDisableTiming = 2;
constexpr unsigned kHostPortable = 1;
constexpr unsigned kHostDeviceMap = 2;
constexpr unsigned kHostReadOnly = 8;
constexpr unsigned kIpcLazyPeerAccess = 1;
constexpr unsigned kDmaBufOverPcie = 1;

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
  X(cuDeviceGetPCIBusId, (char*, int, int))                                             \
  X(cuDeviceCanAccessPeer, (int*, int, int))                                            \
  X(cuCtxEnablePeerAccess, (CUctx_st*, unsigned))                                       \
  X(cuDevicePrimaryCtxRetain, (CUctx_st**, int))                                        \
  X(cuDevicePrimaryCtxRelease_v2, (int))                                                \
  X(cuCtxPushCurrent_v2, (CUctx_st*))                                                   \
  X(cuCtxPopCurrent_v2, (CUctx_st**))                                                   \
  X(cuMemAlloc_v2, (Pointer*, size_t))                                                  \
  X(cuMemFree_v2, (Pointer))                                                            \
  X(cuMemHostAlloc, (void**, size_t, unsigned))                                         \
  X(cuMemFreeHost, (void*))                                                             \
  X(cuMemHostRegister_v2, (void*, size_t, unsigned))                                    \
  X(cuMemHostUnregister, (void*))                                                       \
  X(cuMemHostGetDevicePointer_v2, (Pointer*, void*, unsigned))                          \
  X(cuMemGetAddressRange_v2, (Pointer*, size_t*, Pointer))                              \
  X(cuMemGetHandleForAddressRange, (void*, Pointer, size_t, RangeHandleType,            \
                                    unsigned long long))                                \
  X(cuPointerGetAttributes, (unsigned, PointerAttribute*, void**, Pointer))             \
  X(cuMemsetD8Async, (Pointer, unsigned char, size_t, CUstream_st*))                    \
  X(cuMemcpyAsync, (Pointer, Pointer, size_t, CUstream_st*))                            \
  X(cuMemcpyPeerAsync, (Pointer, CUctx_st*, Pointer, CUctx_st*, size_t, CUstream_st*))  \
  X(cuMemcpy2DAsync_v2, (const Rectangle*, CUstream_st*))                               \
  X(cuIpcGetMemHandle, (IpcHandle*, Pointer))                                           \
  X(cuIpcOpenMemHandle_v2, (Pointer*, IpcHandle, unsigned))                             \
  X(cuIpcCloseMemHandle, (Pointer))                                                     \
  X(cuMemRetainAllocationHandle, (Chunk*, void*))                                       \
  X(cuMemExportToShareableHandle, (void*, Chunk, HandleType, unsigned long long))       \
  X(cuMemImportFromShareableHandle, (Chunk*, void*, HandleType))                        \
  X(cuMemRelease, (Chunk))                                                              \
  X(cuMemAddressReserve, (Pointer*, size_t, size_t, Pointer, unsigned long long))       \
  X(cuMemAddressFree, (Pointer, size_t))                                                \
  X(cuMemMap, (Pointer, size_t, size_t, Chunk, unsigned long long))                     \
  X(cuMemUnmap, (Pointer, size_t))                                                      \
  X(cuMemSetAccess, (Pointer, size_t, const Access*, size_t))                           \
  X(cuMemPoolExportToShareableHandle, (void*, CUmemPoolHandle_st*, HandleType,          \
                                       unsigned long long))                             \
  X(cuMemPoolImportFromShareableHandle, (CUmemPoolHandle_st**, void*, HandleType,       \
                                         unsigned long long))                           \
  X(cuMemPoolExportPointer, (PoolPointer*, Pointer))                                    \
  X(cuMemPoolImportPointer, (Pointer*, CUmemPoolHandle_st*, PoolPointer*))              \
  X(cuMemPoolSetAccess, (CUmemPoolHandle_st*, const Access*, size_t))                   \
  X(cuMemPoolDestroy, (CUmemPoolHandle_st*))                                            \
  X(cuStreamCreate, (CUstream_st**, unsigned))                                          \
  X(cuStreamDestroy_v2, (CUstream_st*))                                                 \
  X(cuStreamSynchronize, (CUstream_st*))                                                \
  X(cuStreamQuery, (CUstream_st*))                                                      \
  X(cuStreamWaitEvent, (CUstream_st*, CUevent_st*, unsigned))                           \
  X(cuStreamGetCtx, (CUstream_st*, CUctx_st**))                                         \
  X(cuEventCreate, (CUevent_st**, unsigned))                                            \
  X(cuEventDestroy_v2, (CUevent_st*))                                                   \
  X(cuEventRecord, (CUevent_st*, CUstream_st*))                                         \
  X(cuEventQuery, (CUevent_st*))                                                        \
  X(cuEventSynchronize, (CUevent_st*))                                                  \
  X(cuModuleLoadData, (CUmod_st**, const void*))                                        \
  X(cuModuleUnload, (CUmod_st*))                                                        \
  X(cuModuleGetFunction, (CUfunc_st**, CUmod_st*, const char*))                         \
  X(cuGraphCreate, (CUgraph_st**, unsigned))                                            \
  X(cuGraphDestroy, (CUgraph_st*))                                                      \
  X(cuGraphAddKernelNode_v2, (CUgraphNode_st**, CUgraph_st*, CUgraphNode_st* const*,    \
                              size_t, const KernelNode*))                               \
  X(cuGraphInstantiateWithFlags, (CUgraphExec_st**, CUgraph_st*, unsigned long long))   \
  X(cuGraphExecDestroy, (CUgraphExec_st*))                                              \
  X(cuGraphExecKernelNodeSetParams_v2, (CUgraphExec_st*, CUgraphNode_st*,               \
                                        const KernelNode*))                             \
  X(cuGraphLaunch, (CUgraphExec_st*, CUstream_st*))                                     \
  X(cuLaunchKernel, (CUfunc_st*, unsigned, unsigned, unsigned, unsigned, unsigned,      \
                     unsigned, unsigned, CUstream_st*, void**, void**))

// Those that a driver before CUDA 13 lacks.
#define HAWSER_CUDA_NEWER_FUNCTIONS(X)                                                  \
  X(cuMemcpyBatchAsync_v2, (Pointer*, Pointer*, size_t*, size_t, CopyAttributes*,       \
                            size_t*, size_t, CUstream_st*))

// Those that only spare a context. cuda.h hides this version of cuCtxCreate, which every driver has.
#define HAWSER_CUDA_CONTEXT_FUNCTIONS(X)                                                \
  X(cuDevicePrimaryCtxGetState, (int, unsigned*, int*))                                 \
  X(cuCtxCreate_v2, (CUctx_st**, unsigned, int))                                        \
  X(cuCtxDestroy_v2, (CUctx_st*))
// clang-format on
