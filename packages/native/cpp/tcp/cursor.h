#pragma once

#include <sys/uio.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

namespace hawser::tcp {

// What one system call moves.
using Runs = std::vector<iovec>;

// How far a transfer has come through its pieces, which are known to lie inside their memory.
struct Cursor {
  [[nodiscard]] size_t left() const { return size - done; }

  // Lists what comes next. One call moves little enough that whoever waits for it is not held up.
  void list(Runs& runs) const {
    constexpr size_t kMostRuns = 1024;
    constexpr size_t kMostBytes = size_t{1} << 20U;
    const size_t end = std::min(size, done + kMostBytes);
    for (size_t at = done; at < end && runs.size() < kMostRuns; at += runs.back().iov_len) {
      runs.push_back(runAt(at, end));
    }
  }

  void copyFrom(const uint8_t* bytes, size_t count) {
    for (const size_t end = done + count; done < end;) {
      const iovec run = runAt(done, end);
      store(run, bytes);
      bytes += run.iov_len;
      done += run.iov_len;
    }
  }

  void appendTo(std::vector<uint8_t>& bytes) {
    while (done < size) {
      const iovec run = runAt(done, size);
      const auto* first = static_cast<const uint8_t*>(run.iov_base);
      bytes.insert(bytes.end(), first, first + run.iov_len);
      done += run.iov_len;
    }
  }

  uint8_t* start = nullptr;
  size_t pieceBytes = 0;
  // Empty where the pieces follow each other.
  std::vector<uint32_t> pages;
  size_t size = 0;
  size_t done = 0;

 private:
  [[nodiscard]] iovec runAt(size_t at, size_t end) const {
    if (pages.empty()) return {start + at, end - at};
    const size_t inside = at % pieceBytes;
    return {start + pages[at / pieceBytes] * pieceBytes + inside,
            std::min(pieceBytes - inside, end - at)};
  }

  template <typename Word>
  static bool storeWord(const iovec& run, const uint8_t* bytes) {
    const auto address = reinterpret_cast<uintptr_t>(run.iov_base);
    if (run.iov_len != sizeof(Word) || address % sizeof(Word) != 0) return false;
    Word word = 0;
    std::memcpy(&word, bytes, sizeof word);
    __atomic_store_n(static_cast<Word*>(run.iov_base), word, __ATOMIC_RELEASE);
    return true;
  }

  // memcpy may store a word twice, and the second store would undo the owner's reset of a flag.
  static void store(const iovec& run, const uint8_t* bytes) {
    if (storeWord<uint64_t>(run, bytes) || storeWord<uint32_t>(run, bytes)) return;
    std::memcpy(run.iov_base, bytes, run.iov_len);
  }
};

}  // namespace hawser::tcp
