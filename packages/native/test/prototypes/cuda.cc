// Compiles only if the addon's declarations agree with cuda.h.
#include <cuda.h>

#include <type_traits>

#include "cuda/prototypes.h"

// The header declares it only for the driver's own build.
extern "C" CUresult cuCtxCreate_v2(CUcontext*, unsigned, CUdevice);

namespace hawser::cuda {

// What each of our stand-ins is called in the header. Every other type must be the very same.
template <typename Ours>
struct Real {
  using Type = Ours;
};
template <typename Ours>
struct Real<Ours*> {
  using Type = typename Real<Ours>::Type*;
};
template <typename Ours>
struct Real<const Ours> {
  using Type = const typename Real<Ours>::Type;
};
template <typename Returned, typename... Parameters>
struct Real<Returned(Parameters...)> {
  using Type = typename Real<Returned>::Type(typename Real<Parameters>::Type...);
};

#define STANDS_FOR(Ours, Theirs)                                                       \
  template <>                                                                          \
  struct Real<Ours> {                                                                  \
    using Type = Theirs;                                                               \
    static_assert(sizeof(Ours) == sizeof(Theirs) && alignof(Ours) == alignof(Theirs)); \
  }
STANDS_FOR(Result, CUresult);
STANDS_FOR(PointerAttribute, CUpointer_attribute);
STANDS_FOR(HandleType, CUmemAllocationHandleType);
STANDS_FOR(RangeHandleType, CUmemRangeHandleType);
STANDS_FOR(PoolPointer, CUmemPoolPtrExportData);
STANDS_FOR(Access, CUmemAccessDesc);
STANDS_FOR(KernelNode, CUDA_KERNEL_NODE_PARAMS);
STANDS_FOR(Rectangle, CUDA_MEMCPY2D);
#if CUDA_VERSION >= 13000
STANDS_FOR(CopyAttributes, CUmemcpyAttributes);
#endif
STANDS_FOR(Uuid, CUuuid);
STANDS_FOR(IpcHandle, CUipcMemHandle);

#define COMPARE(symbol, parameters) \
  static_assert(std::is_same_v<Real<Result parameters>::Type, decltype(::symbol)>, #symbol);
HAWSER_CUDA_FUNCTIONS(COMPARE)
HAWSER_CUDA_CONTEXT_FUNCTIONS(COMPARE)

// The header renames a call that has a newer version, and dlsym must be given the new name.
#define SPELL(symbol) #symbol
#define IS_NEWEST(symbol, parameters) \
  static_assert(sizeof(#symbol) == sizeof(SPELL_EXPANDED(symbol)), #symbol);
#define SPELL_EXPANDED(symbol) SPELL(symbol)
HAWSER_CUDA_FUNCTIONS(IS_NEWEST)

#if CUDA_VERSION >= 13000
HAWSER_CUDA_NEWER_FUNCTIONS(COMPARE)
HAWSER_CUDA_NEWER_FUNCTIONS(IS_NEWEST)
static_assert(kDmaBufOverPcie == CU_MEM_RANGE_FLAG_DMA_BUF_MAPPING_TYPE_PCIE);
static_assert(CopyAttributes{}.sourceAccessOrder == CU_MEMCPY_SRC_ACCESS_ORDER_STREAM);
static_assert(offsetof(CopyAttributes, flags) == offsetof(CUmemcpyAttributes, flags));
#endif

static_assert(int{kSuccess} == CUDA_SUCCESS && int{kNotReady} == CUDA_ERROR_NOT_READY);
static_assert(int{kPointerDeviceOrdinal} == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
static_assert(int{kPeerAccessAlreadyEnabled} == CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
static_assert(int{kPointerMemoryType} == CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
static_assert(int{kPointerBufferId} == CU_POINTER_ATTRIBUTE_BUFFER_ID);
static_assert(int{kPointerIsManaged} == CU_POINTER_ATTRIBUTE_IS_MANAGED);
static_assert(int{kPointerIsIpcCapable} == CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE);
static_assert(int{kPointerPool} == CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE);
static_assert(int{kHandleDescriptor} == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
static_assert(int{kRangeDmaBuf} == CU_MEM_RANGE_HANDLE_TYPE_DMA_BUF_FD);
static_assert(Access{}.locationType == CU_MEM_LOCATION_TYPE_DEVICE);
static_assert(Access{}.flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
static_assert(offsetof(Access, device) == offsetof(CUmemAccessDesc, location.id));
static_assert(offsetof(Access, flags) == offsetof(CUmemAccessDesc, flags));
static_assert(offsetof(KernelNode, grid) == offsetof(CUDA_KERNEL_NODE_PARAMS, gridDimX));
static_assert(offsetof(KernelNode, block) == offsetof(CUDA_KERNEL_NODE_PARAMS, blockDimX));
static_assert(offsetof(KernelNode, parameters) == offsetof(CUDA_KERNEL_NODE_PARAMS, kernelParams));
static_assert(Rectangle::Side{}.memoryType == CU_MEMORYTYPE_UNIFIED);
static_assert(offsetof(Rectangle, source.memoryType) == offsetof(CUDA_MEMCPY2D, srcMemoryType));
static_assert(offsetof(Rectangle, source.address) == offsetof(CUDA_MEMCPY2D, srcDevice));
static_assert(offsetof(Rectangle, target.address) == offsetof(CUDA_MEMCPY2D, dstDevice));
static_assert(offsetof(Rectangle, target.pitch) == offsetof(CUDA_MEMCPY2D, dstPitch));
static_assert(offsetof(Rectangle, width) == offsetof(CUDA_MEMCPY2D, WidthInBytes));
static_assert(kMemoryTypeDevice == CU_MEMORYTYPE_DEVICE);
static_assert(kStreamNonBlocking == CU_STREAM_NON_BLOCKING);
static_assert(kEventBlockingSync == CU_EVENT_BLOCKING_SYNC);
static_assert(kEventDisableTiming == CU_EVENT_DISABLE_TIMING);
static_assert(kHostPortable == CU_MEMHOSTALLOC_PORTABLE);
static_assert(kHostDeviceMap == CU_MEMHOSTALLOC_DEVICEMAP);
static_assert(kHostPortable == CU_MEMHOSTREGISTER_PORTABLE);
static_assert(kHostDeviceMap == CU_MEMHOSTREGISTER_DEVICEMAP);
static_assert(kHostReadOnly == CU_MEMHOSTREGISTER_READ_ONLY);
static_assert(kIpcLazyPeerAccess == CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);

}  // namespace hawser::cuda
