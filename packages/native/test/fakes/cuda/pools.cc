// Stream-ordered pools. A pool's descriptor is an empty piece of memory on its GPU.
#include <unistd.h>

#include "ranges.h"

using fake::Origin;
using fake::Physical;
using fake::ranges;

struct CUmemPoolHandle_st {
  std::shared_ptr<Physical> token;
  unsigned access = 0;
};

namespace {

Result addTo(CUmemPoolHandle_st* pool, Pointer* pointer, const std::shared_ptr<Physical>& memory) {
  const Result result = fake::add(pointer, Origin::kPooled, memory);
  if (result != kSuccess) return result;
  ranges().at(*pointer).pool = pool;
  ranges().at(*pointer).access = pool->access;
  return kSuccess;
}

}  // namespace

// The properties start with the type, the handle types, the location's type and its ordinal.
extern "C" Result cuMemPoolCreate(CUmemPoolHandle_st** pool, const int* properties) {
  ENTER();
  const int device = fake::deviceAt(properties[3]);
  *pool = new CUmemPoolHandle_st{Physical::create(0, device), 1U << device};
  (*pool)->token->exportable = properties[1] == kHandleDescriptor;
  fake::current()->objects++;
  return kSuccess;
}

extern "C" Result cuMemAllocFromPoolAsync(Pointer* pointer, size_t size, CUmemPoolHandle_st* pool,
                                          CUstream_st* /*stream*/) {
  ENTER();
  return addTo(pool, pointer, Physical::create(size, pool->token->device));
}

extern "C" Result cuMemAllocAsync(Pointer* pointer, size_t size, CUstream_st* /*stream*/) {
  ENTER();
  static auto* const defaultPool = new CUmemPoolHandle_st{nullptr, ~0U};
  return addTo(defaultPool, pointer, Physical::create(size, fake::current()->device));
}

Result cuMemPoolExportToShareableHandle(void* handle, CUmemPoolHandle_st* pool, HandleType type,
                                        unsigned long long flags) {
  ENTER();
  if (!pool->token || !pool->token->exportable || type != kHandleDescriptor || flags != 0) {
    return fake::kInvalidValue;
  }
  *static_cast<int*>(handle) = dup(pool->token->descriptor);
  return kSuccess;
}

Result cuMemPoolImportFromShareableHandle(CUmemPoolHandle_st** pool, void* handle, HandleType type,
                                          unsigned long long flags) {
  ENTER();
  const auto token = Physical::adopt(static_cast<int>(reinterpret_cast<uintptr_t>(handle)));
  if (!token || type != kHandleDescriptor || flags != 0) return fake::kInvalidValue;
  *pool = new CUmemPoolHandle_st{token};
  fake::current()->objects++;
  return kSuccess;
}

Result cuMemPoolExportPointer(PoolPointer* exported, Pointer pointer) {
  ENTER();
  const auto found = ranges().find(pointer);
  if (found == ranges().end() || found->second.pool == nullptr) return fake::kInvalidValue;
  exported->bytes = found->second.physical->ticket();
  return kSuccess;
}

Result cuMemPoolImportPointer(Pointer* pointer, CUmemPoolHandle_st* pool, PoolPointer* exported) {
  ENTER();
  const auto physical = Physical::open(exported->bytes);
  return physical ? addTo(pool, pointer, physical) : fake::kInvalidValue;
}

Result cuMemPoolSetAccess(CUmemPoolHandle_st* pool, const Access* access, size_t count) {
  ENTER();
  const int device = fake::deviceAt(access->device);
  if (count != 1 || device < 0) return fake::kInvalidValue;
  if (!fake::canReach(device, pool->token->device)) return fake::kInvalidDevice;
  pool->access |= 1U << device;
  for (auto& [pointer, range] : ranges()) {
    if (range.pool == pool) range.access = pool->access;
  }
  return kSuccess;
}

Result cuMemPoolDestroy(CUmemPoolHandle_st* pool) {
  ENTER();
  for (const auto& [pointer, range] : ranges()) {
    fake::expect(range.pool != pool, "a pool destroyed before its memory was freed");
  }
  delete pool;
  fake::current()->objects--;
  return kSuccess;
}
