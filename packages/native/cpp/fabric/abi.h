// libfabric's headers, and what later releases added to them. Declaring those additions here lets
// an addon that was built against 1.17 use the dma-bufs and options of a newer library.
#pragma once

#include <rdma/fabric.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_rma.h>

#include <cstddef>
#include <cstdint>

namespace hawser::fabric {

constexpr uint32_t kOldestVersion = FI_VERSION(1, 17);
// The first with dma-bufs. Asking for it promises structures of that release's sizes.
constexpr uint32_t kNewestVersion = FI_VERSION(1, 20);

// A structure with zeroed room for the fields that were appended up to kNewestVersion.
template <typename Structure>
struct Grown {
  Structure known{};
  uint64_t appended[4]{};
};

// With this flag, a registration's mr_iov points to a DmaBuf.
constexpr uint64_t kMrDmaBuf = 1ULL << 40;
struct DmaBuf {
  int fd;
  uint64_t offset;
  size_t len;
  void* base_addr;
};

constexpr int kOptCudaApiPermitted = 10;
constexpr int kOptMaxMessageSize = 12;
constexpr int kOptEfaEmulatedRead = -(0xefa << 16) + 1;
constexpr int kOptEfaEmulatedWrite = -(0xefa << 16) + 2;

#if FI_MAJOR_VERSION >= 2
static_assert(kMrDmaBuf == FI_MR_DMABUF && sizeof(DmaBuf) == sizeof(fi_mr_dmabuf));
static_assert(offsetof(DmaBuf, offset) == offsetof(fi_mr_dmabuf, offset));
static_assert(offsetof(DmaBuf, base_addr) == offsetof(fi_mr_dmabuf, base_addr));
static_assert(kOptCudaApiPermitted == FI_OPT_CUDA_API_PERMITTED);
static_assert(kOptMaxMessageSize == FI_OPT_MAX_MSG_SIZE);
#endif

}  // namespace hawser::fabric
