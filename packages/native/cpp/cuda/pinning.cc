// Host segments that a GPU reaches in place.
#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "binding/background.h"
#include "binding/exports.h"
#include "binding/ranges.h"
#include "cuda/memory.h"
#include "posix/descriptor.h"

namespace hawser::cuda {
namespace {

// Linux 5.14; older headers lack the names.
constexpr int kPopulateRead = 22;
constexpr int kPopulateWrite = 23;

// A second, shared mapping of a segment, parts of which are registered with the driver. The first
// mapping cannot serve: pinning a private one copies its pages, a revoke replaces it in place, and
// the application may register it with the driver itself.
class Alias : public GpuMemory {
 public:
  Alias(std::shared_ptr<Device> on, const Descriptor& segment, size_t length, bool writable)
      : GpuMemory(std::move(on)), writable_(writable) {
    const int protection = PROT_READ | (writable ? PROT_WRITE : 0);
    void* start = mmap(nullptr, length, protection, MAP_SHARED, segment.number, 0);
    checked(start == MAP_FAILED ? -1 : 0, "mmap");
    data = static_cast<uint8_t*>(start);
    address = reinterpret_cast<uintptr_t>(start);
    size = length;
    madvise(data, size, MADV_HUGEPAGE);
  }

  ~Alias() override {
    const Current current(device->context);
    for (const auto& [offset, length] : pins_) driver().cuMemHostUnregister(data + offset);
    // One long munmap would stall every mmap of the process.
    for (const auto& [offset, length] : pins_) madvise(data + offset, length, MADV_DONTNEED);
    munmap(data, size);
  }

  void pin(size_t offset, size_t length) {
    uint8_t* start = data + offset;
    // Page faults are nine tenths of the work, and inside the driver they would block every thread.
    madvise(start, length, writable_ ? kPopulateWrite : kPopulateRead);
    const Current current(device->context);
    HAWSER_CU(cuMemHostRegister_v2, start, length,
              kHostPortable | kHostDeviceMap | (writable_ ? 0 : kHostReadOnly));
    Pointer seen = 0;
    driver().cuMemHostGetDevicePointer_v2(&seen, start, 0);
    if (seen != address + offset) {
      driver().cuMemHostUnregister(start);
      throw Failure("CUDA_OTHER_ADDRESS", "the GPU sees registered memory at another address");
    }
    const std::lock_guard lock(mutex_);
    pins_.emplace(offset, length);
  }

  // The driver refuses a copy that crosses from one registration into the next.
  [[nodiscard]] size_t unbroken(Pointer start, size_t length) const override {
    const size_t offset = start - address;
    const std::lock_guard lock(mutex_);
    auto pin = pins_.upper_bound(offset);
    require(pin != pins_.begin(), "pinned memory");
    --pin;
    const size_t end = pin->first + pin->second;
    require(offset < end, "pinned memory");
    return std::min(length, end - offset);
  }

 private:
  const bool writable_;
  mutable std::mutex mutex_;
  // Each registration's offset and length.
  std::map<size_t, size_t> pins_;
};

// (device, segment, byteLength, writable)
Napi::Value aliasSegment(const Call& call) {
  return toHandle(call.Env(), std::make_shared<Alias>(fromHandle<Device>(call[0]),
                                                      *fromHandle<Descriptor>(call[1]),
                                                      toSize(call[2]), toFlag(call[3])));
}

// (alias, [offset, length, ...])
Napi::Value pinRanges(const Call& call) {
  const auto alias = fromHandle<Alias>(call[0]);
  return Background::run(call.Env(), [alias, ranges = toRanges(call[1], alias->size)] {
    for (const auto& [offset, length] : ranges) alias->pin(offset, length);
  });
}

Napi::Value dropAlias(const Call& call) {
  auto alias = fromHandle<Alias>(call[0]);
  resourceOf(call[0]).reset();
  return Background::run(call.Env(), [alias = std::move(alias)]() mutable { alias.reset(); });
}

const Exports kPinning([](Napi::Object exports) {
  define<aliasSegment>(exports, "cudaAliasSegment");
  define<pinRanges>(exports, "cudaPin");
  define<dropAlias>(exports, "cudaDropAlias");
});

}  // namespace
}  // namespace hawser::cuda
