#include "ranges.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <string_view>

namespace fake {
namespace {

constexpr size_t kArenaBytes = size_t{256} << 30;
constexpr size_t kCapacity = size_t{16} << 30;
constexpr size_t kGarbageBytes = size_t{1} << 20;
constexpr std::string_view kLink = "/memfd:fake-gpu-";
constexpr int kEmpty = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

auto& reservations = *new std::map<Pointer, size_t>;

uint8_t* arenas() {
  static void* const start = mmap(nullptr, 2 * kArenaBytes, PROT_NONE, kEmpty, -1, 0);
  expect(start != MAP_FAILED, "no room for the fake's own address space");
  return static_cast<uint8_t*>(start);
}

Pointer first() { return reinterpret_cast<Pointer>(arenas()); }

}  // namespace

Physical::Physical(int descriptor, int device) : descriptor(descriptor), device(device) {
  struct stat status {};
  fstat(descriptor, &status);
  size = status.st_size;
  inode = status.st_ino;
}

Physical::~Physical() { close(descriptor); }

IpcHandle Physical::ticket(Pointer address) const {
  const Ticket ticket{getpid(), descriptor, inode, address};
  IpcHandle handle{};
  std::memcpy(handle.data(), &ticket, sizeof ticket);
  return handle;
}

// The file's name says which GPU it is on. The driver promises nothing of new memory.
std::shared_ptr<Physical> Physical::create(size_t size, int device) {
  if (size > kCapacity) return nullptr;
  const int file = memfd_create(("fake-gpu-" + std::to_string(device)).c_str(), MFD_CLOEXEC);
  if (file < 0) return nullptr;
  const std::string garbage(std::min(size, kGarbageBytes), '\xcd');
  expect(write(file, garbage.data(), garbage.size()) >= 0 &&
             ftruncate(file, static_cast<off_t>(size)) == 0,
         "no room for the fake's own file");
  return std::make_shared<Physical>(file, device);
}

std::shared_ptr<Physical> Physical::adopt(int descriptor) {
  std::array<char, 64> link{};
  const std::string path = "/proc/self/fd/" + std::to_string(descriptor);
  if (readlink(path.c_str(), link.data(), link.size() - 1) < 0) return nullptr;
  if (std::string_view(link.data(), kLink.size()) != kLink) return nullptr;
  return std::make_shared<Physical>(fcntl(descriptor, F_DUPFD_CLOEXEC, 0),
                                    link[kLink.size()] - '0');
}

std::shared_ptr<Physical> Physical::open(const IpcHandle& handle) {
  Ticket ticket{};
  std::memcpy(&ticket, handle.data(), sizeof ticket);
  const std::string path =
      "/proc/" + std::to_string(ticket.pid) + "/fd/" + std::to_string(ticket.descriptor);
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || status.st_ino != ticket.inode) return nullptr;
  const int file = ::open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  auto physical = adopt(file);
  close(file);
  return physical;
}

Ranges& ranges() {
  static auto* const instance = new Ranges;
  return *instance;
}

Ranges::iterator containing(Pointer pointer) {
  auto found = ranges().upper_bound(pointer);
  if (found == ranges().begin()) return ranges().end();
  --found;
  return pointer - found->first < found->second.size ? found : ranges().end();
}

// The lowest gap that fits.
Pointer reserve(size_t size) {
  const auto roundUp = [](Pointer value) { return (value + kGranule - 1) / kGranule * kGranule; };
  Pointer at = roundUp(first());
  for (const auto& [start, length] : reservations) {
    if (at + size <= start) break;
    at = roundUp(start + length);
  }
  expect(at + size <= first() + kArenaBytes, "more addresses than the fake has");
  reservations[at] = size;
  return at;
}

void unreserve(Pointer pointer) {
  const auto found = reservations.find(pointer);
  expect(found != reservations.end(), "addresses freed twice");
  const auto inside = ranges().lower_bound(pointer);
  expect(inside == ranges().end() || inside->first >= pointer + found->second,
         "addresses freed while something is mapped there");
  reservations.erase(found);
}

bool isReserved(Pointer pointer, size_t size) {
  auto found = reservations.upper_bound(pointer);
  if (found == reservations.begin()) return false;
  --found;
  return pointer + size <= found->first + found->second;
}

Range& map(Pointer pointer, Origin origin, const std::shared_ptr<Physical>& physical) {
  static uint64_t lastBufferId = 0;
  Range& range = ranges()[pointer];
  range.origin = origin;
  range.size = physical->size;
  range.data = arenas() + kArenaBytes + (pointer - first());
  range.physical = physical;
  range.bufferId = ++lastBufferId;
  expect(mmap(range.data, range.size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
              physical->descriptor, 0) != MAP_FAILED,
         "no room for the fake's own mapping");
  return range;
}

void unmap(Pointer pointer) {
  const Range& range = ranges().at(pointer);
  expect(mmap(range.data, range.size, PROT_NONE, kEmpty | MAP_FIXED, -1, 0) != MAP_FAILED,
         "no room for the fake's own mapping");
  ranges().erase(pointer);
}

Result add(Pointer* pointer, Origin origin, const std::shared_ptr<Physical>& physical) {
  if (!physical) return kOutOfMemory;
  *pointer = reserve(physical->size);
  map(*pointer, origin, physical).access = 1U << current()->device;
  return kSuccess;
}

// Only chunks, and registrations, may be crossed from one to the next.
uint8_t* locate(Pointer pointer, size_t size, int device) {
  const auto start = containing(pointer);
  for (auto at = start;; at = containing(at->first + at->second.size)) {
    expect(at != ranges().end() && (at == start || at->second.origin == Origin::kRegistered ||
                                    isReserved(pointer, size)),
           "a copy outside any live allocation, mapping or pinned buffer");
    const Range& range = at->second;
    expect((range.access & (device < 0 ? ~0U : 1U << device)) != 0 ||
               (range.origin == Origin::kAllocated && hasEnabled(device, range.physical->device)),
           "a copy by a GPU that has no access to that memory");
    if (pointer + size <= at->first + at->second.size) break;
  }
  return start->second.data + (pointer - start->first);
}

void move(Pointer to, Pointer from, size_t size, int device) {
  uint8_t* target = locate(to, size, device);
  expect(!containing(to)->second.readOnly, "a write to memory that was registered read-only");
  std::memmove(target, locate(from, size, device), size);
}

}  // namespace fake
