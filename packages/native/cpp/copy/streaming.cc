#include "copy/streaming.h"

#include <atomic>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace hawser {

#ifdef __x86_64__
namespace {

constexpr size_t kLine = 64;
constexpr size_t kPage = 4096;
// The hardware prefetcher stops at each page's end. Walking four pages side by side keeps more
// loads in flight, and is about a fifth faster than one on a Xeon. Only Intel's processors do it:
// on Zen 3 it is up to five times slower when source and target start at like offsets in a page.
constexpr size_t kStride = 4 * kPage;

__attribute__((target("avx2"))) inline void streamLine(uint8_t* target, const uint8_t* source) {
  const auto* from = reinterpret_cast<const __m256i*>(source);
  auto* to = reinterpret_cast<__m256i*>(target);
  const __m256i low = _mm256_loadu_si256(from);
  const __m256i high = _mm256_loadu_si256(from + 1);
  _mm256_stream_si256(to, low);
  _mm256_stream_si256(to + 1, high);
}

__attribute__((target("avx2"))) void streamLines(uint8_t* target, const uint8_t* source,
                                                 size_t length) {
  const size_t strided = __builtin_cpu_is("intel") ? length / kStride * kStride : 0;
  size_t done = 0;
  for (; done < strided; done += kStride) {
    for (size_t column = done; column < done + kPage; column += 2 * kLine) {
      for (size_t at = column; at < column + kStride; at += kPage) {
        __builtin_prefetch(source + at + kStride, 0, 2);
        __builtin_prefetch(source + at + kStride + kLine, 0, 2);
        streamLine(target + at, source + at);
        streamLine(target + at + kLine, source + at + kLine);
      }
    }
  }
  for (; done < length; done += kLine) streamLine(target + done, source + done);
}

}  // namespace

void copyStreaming(uint8_t* target, const uint8_t* source, size_t length) {
  const bool overlap = target < source + length && source < target + length;
  if (length < kPage || overlap || !__builtin_cpu_supports("avx2")) {
    std::memmove(target, source, length);
    return;
  }
  const size_t head = -reinterpret_cast<uintptr_t>(target) % kLine;
  const size_t body = (length - head) / kLine * kLine;
  std::memcpy(target, source, head);
  streamLines(target + head, source + head, body);
  std::memcpy(target + head + body, source + head + body, length - head - body);
}

void finishStreaming() { _mm_sfence(); }

#else

void copyStreaming(uint8_t* target, const uint8_t* source, size_t length) {
  std::memmove(target, source, length);
}

void finishStreaming() { std::atomic_thread_fence(std::memory_order_seq_cst); }

#endif

}  // namespace hawser
