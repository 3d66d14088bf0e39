// Anonymous shared memory and mapped files, and the two things that make memory safe to wait on.
#include <fcntl.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <string>
#include <thread>

#include "binding/background.h"
#include "binding/exports.h"
#include "posix/descriptor.h"

namespace hawser {
namespace {

constexpr int kSealFutureWrite = 0x10;  // Linux 5.1; older headers lack the name.
constexpr size_t kHugePage = size_t{2} << 20;
constexpr size_t kSlowUnmap = size_t{16} << 20;

struct Mapping : Memory {
  Mapping(std::shared_ptr<Descriptor> segment, size_t length, int flags)
      : segment(std::move(segment)) {
    void* start = mmap(nullptr, length, PROT_READ | PROT_WRITE, flags, this->segment->number, 0);
    checked(start == MAP_FAILED ? -1 : 0, "mmap");
    data = static_cast<uint8_t*>(start);
    address = reinterpret_cast<uintptr_t>(start);
    size = length;
    if (size >= kHugePage) madvise(data, size, MADV_HUGEPAGE);
  }

  // Unmapping and freeing 1 GiB takes over 100 ms, so a thread does it. It drops the pages in
  // pieces first, because one long munmap would stall every mmap of the process.
  ~Mapping() override {
    if (size >= kSlowUnmap) {
      try {
        std::thread([data = data, size = size, segment = std::move(segment)] {
          for (size_t at = 0; at < size; at += kHugePage) {
            madvise(data + at, std::min(kHugePage, size - at), MADV_DONTNEED);
          }
          munmap(data, size);
        }).detach();
        return;
      } catch (const std::exception&) {
        // No thread is to be had: stall rather than leak.
      }
    }
    munmap(data, size);
  }

  std::shared_ptr<Descriptor> segment;
};

// A robust mutex that this thread holds. The kernel clears the holder's id from its first word when
// the thread dies, so a peer learns of a death with one load. Only its first 8 bytes lie in the
// segment, at the end of the header: the rest holds pointers that libc follows, and is private.
struct Lifeline : Resource {
  // Whole pages, whatever their size.
  static constexpr size_t kHeaderBytes = size_t{64} << 10;

  explicit Lifeline(const Mapping& mapping)
      : pages(mmap(nullptr, 2 * kHeaderBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                   -1, 0)) {
    checked(pages == MAP_FAILED ? -1 : 0, "mmap");
    // With no old size, this maps the same pages again, which a sealed segment would not allow.
    const void* header =
        mremap(mapping.data, 0, kHeaderBytes, MREMAP_MAYMOVE | MREMAP_FIXED, pages);
    const int error = header == MAP_FAILED ? errno : lock();
    if (error == 0) return;
    munmap(pages, 2 * kHeaderBytes);
    throw std::system_error(error, std::generic_category(), "robust mutex");
  }

  // If its word was overwritten it stays on the thread's list, so its pages must stay too.
  ~Lifeline() override {
    if (pthread_mutex_unlock(mutex()) == 0) munmap(pages, 2 * kHeaderBytes);
  }

  [[nodiscard]] pthread_mutex_t* mutex() const {
    return reinterpret_cast<pthread_mutex_t*>(static_cast<uint8_t*>(pages) + kHeaderBytes - 8);
  }

  [[nodiscard]] int lock() const {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    const int error = pthread_mutex_init(mutex(), &attributes);
    pthread_mutexattr_destroy(&attributes);
    return error != 0 ? error : pthread_mutex_trylock(mutex());
  }

  void* pages;
};

Napi::Value createSegment(const Call& call) {
  const auto size = static_cast<off_t>(toSize(call[0]));
  const auto segment = std::make_shared<Descriptor>(
      checked(memfd_create("hawser", MFD_CLOEXEC | MFD_ALLOW_SEALING), "memfd_create"));
  checked(ftruncate(segment->number, size), "ftruncate");
  checked(fcntl(segment->number, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW), "fcntl");
  return toHandle(call.Env(), segment);
}

// Forbids further seals and, where asked and the kernel can, further writable mappings.
Napi::Value sealSegment(const Call& call) {
  const int number = fromHandle<Descriptor>(call[0])->number;
  if (toFlag(call[1])) fcntl(number, F_ADD_SEALS, kSealFutureWrite);
  checked(fcntl(number, F_ADD_SEALS, F_SEAL_SEAL), "fcntl");
  return {};
}

// A segment that is short, or that could shrink, would turn a load into SIGBUS.
Napi::Value mapSegment(const Call& call) {
  const auto segment = fromHandle<Descriptor>(call[0]);
  const size_t length = toSize(call[1]);
  const int flags = toFlag(call[2]) ? MAP_SHARED : MAP_PRIVATE | MAP_NORESERVE;
  const int seals = fcntl(segment->number, F_GET_SEALS);
  require(seals >= 0 && (seals & F_SEAL_SHRINK) != 0, "a segment that is sealed against shrinking");
  struct stat status {};
  checked(fstat(segment->number, &status), "fstat");
  requireInside(0, length, static_cast<size_t>(status.st_size));
  return toHandle(call.Env(),
                  std::make_shared<Mapping>(segment, std::max<size_t>(length, 1), flags));
}

// Without O_NONBLOCK, a FIFO would hang the caller.
Napi::Value openFile(const Call& call) {
  const std::string path = call[0].As<Napi::String>().Utf8Value();
  const int number = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  return toHandle(call.Env(), std::make_shared<Descriptor>(checked(number, "open")));
}

size_t sizeOf(const Descriptor& file) {
  struct stat status {};
  checked(fstat(file.number, &status), "fstat");
  require(S_ISREG(status.st_mode), "a regular file");
  return static_cast<size_t>(status.st_size);
}

Napi::Value sizeOfFile(const Call& call) {
  const size_t size = sizeOf(*fromHandle<Descriptor>(call[0]));
  return Napi::Number::New(call.Env(), static_cast<double>(size));
}

// JavaScript has no read-only views, so a store must not fault. It stays private.
Napi::Value mapFile(const Call& call) {
  const auto file = fromHandle<Descriptor>(call[0]);
  const size_t length = toSize(call[1]);
  requireInside(0, length, sizeOf(*file));
  return toHandle(call.Env(), std::make_shared<Mapping>(file, std::max<size_t>(length, 1),
                                                        MAP_PRIVATE | MAP_NORESERVE));
}

// Maps the same pages privately, in place.
Napi::Value isolateMapping(const Call& call) {
  const auto mapping = fromHandle<Mapping>(call[0]);
  require(mapping->segment != nullptr, "a mapping that has its descriptor");
  const void* start = mmap(mapping->data, mapping->size, PROT_READ | PROT_WRITE,
                           MAP_FIXED | MAP_PRIVATE | MAP_NORESERVE, mapping->segment->number, 0);
  checked(start == MAP_FAILED ? -1 : 0, "mmap");
  return {};
}

Napi::Value dropMappingDescriptor(const Call& call) {
  fromHandle<Mapping>(call[0])->segment.reset();
  return {};
}

Napi::Value segmentOf(const Call& call) {
  return toHandle(call.Env(), fromHandle<Mapping>(call[0])->segment);
}

Napi::Value holdLifeline(const Call& call) {
  const auto mapping = fromHandle<Mapping>(call[0]);
  requireInside(0, Lifeline::kHeaderBytes, mapping->size);
  return toHandle(call.Env(), std::make_shared<Lifeline>(*mapping));
}

long membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0); }

// Registering waits out an RCU grace period, about 15 ms.
Napi::Value joinBarriers(const Call& call) {
  return Background::run(call.Env(), [] {
    checked(membarrier(MEMBARRIER_CMD_REGISTER_GLOBAL_EXPEDITED), "membarrier");
  });
}

Napi::Value barrierEverywhere(const Call& call) {
  return Napi::Boolean::New(call.Env(), membarrier(MEMBARRIER_CMD_GLOBAL_EXPEDITED) == 0);
}

}  // namespace

const Exports kSegments([](Napi::Object exports) {
  define<createSegment>(exports, "createSegment");
  define<sealSegment>(exports, "sealSegment");
  define<mapSegment>(exports, "mapSegment");
  define<openFile>(exports, "openFile");
  define<sizeOfFile>(exports, "sizeOfFile");
  define<mapFile>(exports, "mapFile");
  define<isolateMapping>(exports, "isolateMapping");
  define<dropMappingDescriptor>(exports, "dropMappingDescriptor");
  define<holdLifeline>(exports, "holdLifeline");
  define<segmentOf>(exports, "segmentOf");
  define<joinBarriers>(exports, "joinBarriers");
  define<barrierEverywhere>(exports, "barrierEverywhere");
});

}  // namespace hawser
