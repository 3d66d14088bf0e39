// Virtual memory management: chunks that are mapped into reserved addresses.
#include <unistd.h>

#include "ranges.h"

using fake::containing;
using fake::Origin;
using fake::Physical;
using fake::ranges;

namespace {

struct Held : fake::Counted {
  std::shared_ptr<Physical> physical;
};

auto& chunks = *new std::map<Chunk, Held>;

Result hold(Chunk* chunk, std::shared_ptr<Physical> physical) {
  static Chunk last = 0;
  if (!physical) return fake::kInvalidValue;
  chunks[*chunk = ++last].physical = std::move(physical);
  return kSuccess;
}

const std::shared_ptr<Physical>& behind(Chunk chunk) {
  fake::expect(chunks.count(chunk) == 1, "a chunk that was released");
  return chunks[chunk].physical;
}

}  // namespace

// The properties start with the type, the handle types, the location's type and its ordinal.
extern "C" Result cuMemCreate(Chunk* chunk, size_t size, const int* properties,
                              unsigned long long /*flags*/) {
  ENTER();
  if (size % fake::kGranule != 0) return fake::kInvalidValue;
  const auto physical = Physical::create(size, fake::deviceAt(properties[3]));
  if (physical) physical->exportable = properties[1] == kHandleDescriptor;
  return hold(chunk, physical);
}

Result cuMemRetainAllocationHandle(Chunk* chunk, void* address) {
  ENTER();
  const auto found = containing(reinterpret_cast<Pointer>(address));
  if (found == ranges().end() || found->second.origin != Origin::kChunk) return fake::kInvalidValue;
  return hold(chunk, found->second.physical);
}

Result cuMemExportToShareableHandle(void* handle, Chunk chunk, HandleType type,
                                    unsigned long long flags) {
  ENTER();
  if (!behind(chunk)->exportable || type != kHandleDescriptor || flags != 0) {
    return fake::kInvalidValue;
  }
  *static_cast<int*>(handle) = dup(behind(chunk)->descriptor);
  return kSuccess;
}

Result cuMemImportFromShareableHandle(Chunk* chunk, void* handle, HandleType type) {
  ENTER();
  if (type != kHandleDescriptor) return fake::kInvalidValue;
  return hold(chunk, Physical::adopt(static_cast<int>(reinterpret_cast<uintptr_t>(handle))));
}

Result cuMemRelease(Chunk chunk) {
  ENTER();
  fake::expect(chunks.erase(chunk) == 1, "a chunk released twice");
  return kSuccess;
}

Result cuMemAddressReserve(Pointer* pointer, size_t size, size_t /*alignment*/, Pointer /*hint*/,
                           unsigned long long flags) {
  ENTER();
  if (size == 0 || size % fake::kGranule != 0 || flags != 0) return fake::kInvalidValue;
  *pointer = fake::reserve(size);
  fake::current()->objects++;
  return kSuccess;
}

Result cuMemAddressFree(Pointer pointer, size_t size) {
  ENTER();
  fake::expect(fake::isReserved(pointer, size) && !fake::isReserved(pointer, size + 1),
               "addresses freed with another size than was reserved");
  fake::unreserve(pointer);
  fake::current()->objects--;
  return kSuccess;
}

Result cuMemMap(Pointer pointer, size_t size, size_t offset, Chunk chunk,
                unsigned long long flags) {
  ENTER();
  if (offset != 0 || flags != 0 || size != behind(chunk)->size ||
      !fake::isReserved(pointer, size) || containing(pointer) != ranges().end()) {
    return fake::kInvalidValue;
  }
  fake::map(pointer, Origin::kChunk, behind(chunk));
  return kSuccess;
}

Result cuMemUnmap(Pointer pointer, size_t size) {
  ENTER();
  const auto found = ranges().find(pointer);
  fake::expect(found != ranges().end() && found->second.origin == Origin::kChunk &&
                   found->second.size == size,
               "an unmapping that matches no mapping");
  fake::unmap(pointer);
  return kSuccess;
}

Result cuMemSetAccess(Pointer pointer, size_t size, const Access* access, size_t count) {
  ENTER();
  const int device = fake::deviceAt(access->device);
  if (count != 1 || device < 0 || size == 0) return fake::kInvalidValue;
  for (Pointer at = pointer; at < pointer + size;) {
    const auto found = ranges().find(at);
    if (found == ranges().end()) return fake::kInvalidValue;
    if (!fake::canReach(device, found->second.physical->device)) return fake::kInvalidDevice;
    found->second.access |= 1U << device;
    at += found->second.size;
  }
  return kSuccess;
}
