// Plain, pinned and managed memory, and IPC handles.
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "ranges.h"
#include "stream.h"

using fake::containing;
using fake::Origin;
using fake::Physical;
using fake::ranges;

namespace {

fake::Range& startingAt(Pointer pointer) {
  fake::current();
  const auto found = ranges().find(pointer);
  fake::expect(found != ranges().end(), "memory freed or closed twice");
  return found->second;
}

Result allocate(Pointer* pointer, Origin origin, size_t size) {
  if (size == 0) return fake::kInvalidValue;
  return fake::add(pointer, origin, Physical::create(size, fake::current()->device));
}

}  // namespace

void* fakeCudaBytes(Pointer pointer, size_t size) {
  const std::lock_guard lock(fake::mutex());
  const auto found = containing(pointer);
  if (found == ranges().end() || !found->second.physical) return nullptr;
  return fake::locate(pointer, size);
}

Result cuMemAlloc_v2(Pointer* pointer, size_t size) {
  ENTER();
  return allocate(pointer, Origin::kAllocated, size);
}

extern "C" Result cuMemAllocManaged(Pointer* pointer, size_t size, unsigned /*flags*/) {
  ENTER();
  return allocate(pointer, Origin::kManaged, size);
}

Result cuMemFree_v2(Pointer pointer) {
  ENTER();
  if (fake::spoilsCapture(false)) return fake::kCaptureUnsupported;
  if (fake::setting("FAKE_CUDA_FREE_WAITS", 0) != 0) fake::finishWork(lock);
  fake::expect(startingAt(pointer).origin <= Origin::kPooled, "memory freed by the wrong call");
  // Each mapping by an IPC handle holds a shared lock.
  if (flock(startingAt(pointer).physical->descriptor, LOCK_EX | LOCK_NB) != 0) {
    fake::log("freed while mapped");
  }
  fake::unmap(pointer);
  fake::unreserve(pointer);
  return kSuccess;
}

// Counts only what this process holds, mappings included.
extern "C" Result cuMemGetInfo_v2(size_t* free, size_t* total) {
  ENTER();
  *free = *total = size_t{1} << 40;
  for (const auto& [pointer, range] : ranges()) {
    if (range.physical) *free -= range.size;
  }
  return kSuccess;
}

Result cuMemHostAlloc(void** pointer, size_t size, unsigned flags) {
  ENTER();
  fake::expect(flags == (kHostPortable | kHostDeviceMap), "pinned memory that not every GPU sees");
  *pointer = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (*pointer == MAP_FAILED) return fake::kOutOfMemory;
  std::memset(*pointer, 0xcd, size);
  fake::Range& range = ranges()[reinterpret_cast<Pointer>(*pointer)];
  range.origin = Origin::kPinned;
  range.size = size;
  range.data = static_cast<uint8_t*>(*pointer);
  range.access = ~0U;
  return kSuccess;
}

Result cuMemFreeHost(void* pointer) {
  ENTER();
  const fake::Range& range = startingAt(reinterpret_cast<Pointer>(pointer));
  fake::expect(range.origin == Origin::kPinned, "memory freed by the wrong call");
  munmap(pointer, range.size);
  ranges().erase(reinterpret_cast<Pointer>(pointer));
  return kSuccess;
}

Result cuMemGetAddressRange_v2(Pointer* base, size_t* size, Pointer pointer) {
  ENTER();
  fake::current();
  const auto found = containing(pointer);
  if (found == ranges().end()) return fake::kNotFound;
  *base = found->first;
  *size = found->second.size;
  return kSuccess;
}

Result cuPointerGetAttributes(unsigned count, PointerAttribute* attributes, void** values,
                              Pointer pointer) {
  ENTER();
  const auto found = containing(pointer);
  if (found == ranges().end()) return kSuccess;
  const fake::Range& range = found->second;
  for (unsigned i = 0; i < count; i++) {
    const auto give = [&](auto value) { *static_cast<decltype(value)*>(values[i]) = value; };
    const int device = range.physical ? range.physical->device : range.context->device;
    if (attributes[i] == kPointerMemoryType) give(range.physical ? kMemoryTypeDevice : 1U);
    if (attributes[i] == kPointerBufferId) give(range.bufferId);
    if (attributes[i] == kPointerIsManaged) give(range.origin == Origin::kManaged);
    if (attributes[i] == kPointerDeviceOrdinal) give(fake::ordinalOf(device));
    if (attributes[i] == kPointerIsIpcCapable) give(range.origin == Origin::kAllocated);
    if (attributes[i] == kPointerPool) give(range.pool);
    // The start and the size of its range, which only Python asks for.
    if (attributes[i] == 11) give(found->first);
    if (attributes[i] == 12) give(range.size);
  }
  return kSuccess;
}

Result cuMemGetHandleForAddressRange(void* handle, Pointer pointer, size_t size,
                                     RangeHandleType type, unsigned long long flags) {
  ENTER();
  fake::current();
  const auto found = containing(pointer);
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  if (found == ranges().end() || type != kRangeDmaBuf || flags > kDmaBufOverPcie || size == 0 ||
      (pointer | size) % page != 0 ||
      (found->second.origin != Origin::kAllocated && found->second.origin != Origin::kChunk)) {
    return fake::kInvalidValue;
  }
  fake::locate(pointer + size - page, 1);
  fake::log(flags == kDmaBufOverPcie ? "dma-buf over PCIe" : "dma-buf");
  const std::array<Pointer, 2> contents{pointer, size};
  const int file = memfd_create("fake-dma-buf", 0);
  *static_cast<int*>(handle) = file;
  return write(file, contents.data(), sizeof contents) > 0 ? kSuccess : fake::kOutOfMemory;
}

Result cuIpcGetMemHandle(IpcHandle* handle, Pointer pointer) {
  ENTER();
  fake::current();
  const auto found = containing(pointer);
  if (found == ranges().end() || found->second.origin != Origin::kAllocated) {
    return fake::kInvalidValue;
  }
  *handle = found->second.physical->ticket(found->first);
  return kSuccess;
}

Result cuIpcOpenMemHandle_v2(Pointer* pointer, IpcHandle handle, unsigned flags) {
  ENTER();
  Physical::Ticket ticket{};
  std::memcpy(&ticket, handle.data(), sizeof ticket);
  if (flags != kIpcLazyPeerAccess) return fake::kInvalidValue;
  if (ticket.pid == getpid()) return fake::kInvalidContext;
  for (auto& [address, range] : ranges()) {
    if (range.origin != Origin::kOpened || range.context != fake::current()) continue;
    if (range.physical->inode != ticket.inode) {
      const bool stale = range.ticket.pid == ticket.pid && range.ticket.address == ticket.address;
      if (stale && fake::setting("FAKE_CUDA_STALE_IN_THE_WAY", 0) != 0) return fake::kAlreadyMapped;
      continue;
    }
    range.opens++;
    *pointer = address;
    return kSuccess;
  }
  const auto physical = Physical::open(handle);
  if (!physical) return fake::kInvalidHandle;
  if (!fake::canReach(fake::current()->device, physical->device)) return fake::kNoPeerAccess;
  flock(physical->descriptor, LOCK_SH | LOCK_NB);
  const Result result = fake::add(pointer, Origin::kOpened, physical);
  ranges().at(*pointer).ticket = ticket;
  return result;
}

Result cuIpcCloseMemHandle(Pointer pointer) {
  ENTER();
  fake::Range& range = startingAt(pointer);
  fake::expect(range.origin == Origin::kOpened && range.context == fake::current(),
               "memory closed by the wrong call, or in another context");
  if (--range.opens > 0) return kSuccess;
  fake::unmap(pointer);
  fake::unreserve(pointer);
  return kSuccess;
}
