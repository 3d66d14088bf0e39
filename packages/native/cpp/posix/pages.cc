// What the kernel knows of a segment's pages.
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "binding/background.h"
#include "binding/exports.h"
#include "binding/ranges.h"
#include "posix/descriptor.h"

namespace hawser {
namespace {

// Bits of an entry in /proc/self/pagemap.
constexpr uint64_t kPagePresentOrSwapped = uint64_t{3} << 62U;
constexpr uint64_t kPageOfFile = uint64_t{1} << 61U;

Napi::Value residentBytes(const Call& call) {
  struct stat status {};
  checked(fstat(fromHandle<Descriptor>(call[0])->number, &status), "fstat");
  return Napi::Number::New(call.Env(), 512.0 * static_cast<double>(status.st_blocks));
}

bool hasPrivatePage(const Descriptor& pagemap, uintptr_t start, size_t length) {
  const auto pageBytes = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const size_t end = (start + length + pageBytes - 1) / pageBytes;
  std::array<uint64_t, 4096> entries{};
  for (size_t page = start / pageBytes; page < end;) {
    const size_t wanted = std::min(entries.size(), end - page) * sizeof(uint64_t);
    const auto at = static_cast<off_t>(page * sizeof(uint64_t));
    const auto got = checked(pread(pagemap.number, entries.data(), wanted, at), "pagemap");
    const size_t count = static_cast<size_t>(got) / sizeof(uint64_t);
    require(count > 0, "mapped memory");
    for (size_t i = 0; i < count; i++) {
      if ((entries[i] & kPagePresentOrSwapped) != 0 && (entries[i] & kPageOfFile) == 0) return true;
    }
    page += count;
  }
  return false;
}

// (mapping, [offset, length, ...])
Napi::Value checkUnwritten(const Call& call) {
  const auto mapping = fromHandle<Memory>(call[0]);
  return Background::run(call.Env(), [mapping, ranges = toRanges(call[1], mapping->size)] {
    const Descriptor pagemap(
        checked(open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC), "open /proc/self/pagemap"));
    for (const auto& [offset, length] : ranges) {
      if (hasPrivatePage(pagemap, mapping->address + offset, length)) {
        throw Failure("WRITTEN", "a private mapping has been written to");
      }
    }
  });
}

const Exports kPages([](Napi::Object exports) {
  define<residentBytes>(exports, "residentBytes");
  define<checkUnwritten>(exports, "checkUnwritten");
});

}  // namespace
}  // namespace hawser
