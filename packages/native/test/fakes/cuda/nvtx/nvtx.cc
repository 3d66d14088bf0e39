// Stands in for a profiler: appends each range's start and end to FAKE_NVTX_LOG.
#include <fcntl.h>

#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

namespace {

int logFile() {
  static const char* const path = std::getenv("FAKE_NVTX_LOG");
  static const int file =
      path != nullptr ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600) : -1;
  return file;
}

}  // namespace

extern "C" uint64_t nvtxRangeStartA(const char* name) {
  static std::atomic<uint64_t> last;
  const uint64_t range = ++last;
  dprintf(logFile(), "start %" PRIu64 " %s\n", range, name);
  return range;
}

extern "C" void nvtxRangeEnd(uint64_t range) { dprintf(logFile(), "end %" PRIu64 "\n", range); }
