// Host memory that the caller has mapped, and registers.
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "ranges.h"

using fake::Origin;
using fake::ranges;

namespace {

constexpr auto kAlreadyRegistered = static_cast<Result>(712);

// As /proc/self/maps has them, such as "rw-s". Empty where nothing is mapped.
std::string permissionsAt(Pointer pointer) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    std::istringstream fields(line);
    Pointer start = 0, end = 0;
    char dash = 0;
    std::string permissions;
    fields >> std::hex >> start >> dash >> end >> permissions;
    if (start <= pointer && pointer < end) return permissions;
  }
  return {};
}

}  // namespace

// As the real one does, it makes every page resident.
Result cuMemHostRegister_v2(void* start, size_t size, unsigned flags) {
  ENTER();
  const auto pointer = reinterpret_cast<Pointer>(start);
  const bool readOnly = (flags & kHostReadOnly) != 0;
  fake::expect((flags & ~kHostReadOnly) == (kHostPortable | kHostDeviceMap),
               "registered memory that not every GPU sees");
  const std::string permissions = permissionsAt(pointer);
  if (size == 0 || permissions.empty() || (permissions[1] != 'w' && !readOnly)) {
    return fake::kInvalidValue;
  }
  fake::expect(permissions[3] == 's', "a private mapping registered, which copies its pages");
  const auto next = ranges().lower_bound(pointer);
  if (fake::containing(pointer) != ranges().end() ||
      (next != ranges().end() && next->first < pointer + size)) {
    return kAlreadyRegistered;
  }
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  for (size_t at = 0; at < size; at += page) static_cast<volatile const uint8_t*>(start)[at];
  fake::Range& range = ranges()[pointer];
  range.origin = Origin::kRegistered;
  range.size = size;
  range.data = static_cast<uint8_t*>(start);
  range.access = ~0U;
  range.readOnly = readOnly;
  return kSuccess;
}

Result cuMemHostUnregister(void* start) {
  ENTER();
  fake::current();
  const auto found = ranges().find(reinterpret_cast<Pointer>(start));
  fake::expect(found != ranges().end() && found->second.origin == Origin::kRegistered,
               "memory unregistered twice, or never registered");
  fake::expect(!permissionsAt(found->first).empty(), "memory unmapped while it was registered");
  ranges().erase(found);
  return kSuccess;
}

Result cuMemHostGetDevicePointer_v2(Pointer* pointer, void* host, unsigned flags) {
  ENTER();
  fake::current();
  const auto address = reinterpret_cast<Pointer>(host);
  if (flags != 0 || fake::containing(address) == ranges().end()) return fake::kInvalidValue;
  *pointer = address + (fake::setting("FAKE_CUDA_OTHER_ADDRESS", 0) != 0 ? fake::kGranule : 0);
  return kSuccess;
}
