// Device memory is a memfd. Its address is a range that faults, and its bytes are mapped elsewhere.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "fake.h"

namespace {

constexpr size_t kCapacity = size_t{16} << 30;
constexpr size_t kGarbageBytes = size_t{1} << 20;

enum class Origin { kAllocated, kImported, kPinned };

struct Range {
  Origin origin;
  int device;
  size_t size;
  uint8_t* data;
  int descriptor = -1;
  ino_t inode = 0;
  int opens = 1;
};

struct Ticket {
  pid_t pid;
  int descriptor;
  ino_t inode;
  size_t size;
};

auto& ranges = *new std::map<Pointer, Range>;

auto containing(Pointer pointer) {
  auto found = ranges.upper_bound(pointer);
  if (found == ranges.begin()) return ranges.end();
  --found;
  return pointer - found->first < found->second.size ? found : ranges.end();
}

Pointer add(Origin origin, int descriptor, size_t size) {
  struct stat status {};
  fstat(descriptor, &status);
  void* data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  void* address = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  fake::expect(data != MAP_FAILED && address != MAP_FAILED, "no room for the fake's own mapping");
  const auto pointer = reinterpret_cast<Pointer>(address);
  const int device = fake::current()->device;
  ranges[pointer] = {origin, device, size, static_cast<uint8_t*>(data), descriptor, status.st_ino};
  return pointer;
}

Result remove(Origin origin, Pointer pointer) {
  fake::current();
  const auto found = ranges.find(pointer);
  fake::expect(found != ranges.end() && found->second.origin == origin,
               "memory freed or closed twice, or by the wrong call");
  Range& range = found->second;
  if (--range.opens > 0) return kSuccess;
  munmap(range.data, range.size);
  if (origin != Origin::kPinned) {
    munmap(reinterpret_cast<void*>(pointer), range.size);  // NOLINT(performance-no-int-to-ptr)
    close(range.descriptor);
  }
  ranges.erase(found);
  return kSuccess;
}

}  // namespace

fake::Located fake::locate(Pointer pointer, size_t size) {
  const auto found = containing(pointer);
  expect(found != ranges.end() && size <= found->second.size - (pointer - found->first),
         "a copy outside any live allocation, mapping or pinned buffer");
  return {found->second.data + (pointer - found->first), found->second.device};
}

void* fakeCudaBytes(Pointer pointer, size_t size) {
  const std::lock_guard lock(fake::mutex());
  const auto found = containing(pointer);
  if (found == ranges.end() || found->second.origin == Origin::kPinned) return nullptr;
  return fake::locate(pointer, size).data;
}

Result cuMemAlloc_v2(Pointer* pointer, size_t size) {
  ENTER();
  if (size == 0) return fake::kInvalidValue;
  if (size > kCapacity) return fake::kOutOfMemory;
  const int descriptor = memfd_create("fake-gpu", MFD_CLOEXEC);
  if (descriptor < 0 || ftruncate(descriptor, static_cast<off_t>(size)) != 0) {
    return fake::kOutOfMemory;
  }
  *pointer = add(Origin::kAllocated, descriptor, size);
  // The driver promises nothing of new memory.
  std::memset(ranges[*pointer].data, 0xcd, std::min(size, kGarbageBytes));
  return kSuccess;
}

Result cuMemFree_v2(Pointer pointer) {
  ENTER();
  return remove(Origin::kAllocated, pointer);
}

Result cuMemHostAlloc(void** pointer, size_t size, unsigned flags) {
  ENTER();
  fake::current();
  fake::expect(flags == (kHostPortable | kHostDeviceMap), "pinned memory that not every GPU sees");
  *pointer = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (*pointer == MAP_FAILED) return fake::kOutOfMemory;
  auto* data = static_cast<uint8_t*>(*pointer);
  ranges[reinterpret_cast<Pointer>(data)] = {Origin::kPinned, fake::kHost, size, data};
  return kSuccess;
}

Result cuMemFreeHost(void* pointer) {
  ENTER();
  return remove(Origin::kPinned, reinterpret_cast<Pointer>(pointer));
}

Result cuMemGetAddressRange_v2(Pointer* base, size_t* size, Pointer pointer) {
  ENTER();
  fake::current();
  const auto found = containing(pointer);
  if (found == ranges.end()) return fake::kInvalidValue;
  *base = found->first;
  *size = found->second.size;
  return kSuccess;
}

Result cuPointerGetAttribute(void* value, PointerAttribute attribute, Pointer pointer) {
  ENTER();
  const auto found = containing(pointer);
  if (attribute != kPointerDeviceOrdinal || found == ranges.end()) return fake::kInvalidValue;
  *static_cast<int*>(value) = std::max(found->second.device, 0);
  return kSuccess;
}

Result cuIpcGetMemHandle(IpcHandle* handle, Pointer pointer) {
  ENTER();
  fake::current();
  const auto found = ranges.find(pointer);
  if (found == ranges.end() || found->second.origin != Origin::kAllocated) {
    return fake::kInvalidValue;
  }
  const Ticket ticket{getpid(), found->second.descriptor, found->second.inode, found->second.size};
  handle->fill(0);
  std::memcpy(handle->data(), &ticket, sizeof ticket);
  return kSuccess;
}

Result cuIpcOpenMemHandle_v2(Pointer* pointer, IpcHandle handle, unsigned flags) {
  ENTER();
  Ticket ticket{};
  std::memcpy(&ticket, handle.data(), sizeof ticket);
  if (flags != kIpcLazyPeerAccess) return fake::kInvalidValue;
  if (ticket.pid == getpid()) return fake::kInvalidContext;
  for (auto& [address, range] : ranges) {
    if (range.inode != ticket.inode || range.device != fake::current()->device) continue;
    range.opens++;
    *pointer = address;
    return kSuccess;
  }
  const std::string path =
      "/proc/" + std::to_string(ticket.pid) + "/fd/" + std::to_string(ticket.descriptor);
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || status.st_ino != ticket.inode)
    return fake::kInvalidHandle;
  const int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (descriptor < 0) return fake::kInvalidHandle;
  *pointer = add(Origin::kImported, descriptor, ticket.size);
  return kSuccess;
}

Result cuIpcCloseMemHandle(Pointer pointer) {
  ENTER();
  return remove(Origin::kImported, pointer);
}
