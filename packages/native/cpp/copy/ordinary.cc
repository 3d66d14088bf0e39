#include "copy/ordinary.h"

#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace hawser {

#ifdef __x86_64__
namespace {

constexpr size_t kVector = 32;
constexpr size_t kPageBytes = 4096;
constexpr size_t kLeastForMovsb = 2048;

// glibc copies from 2 KiB on with `rep movsb`. On Zen 3 that is ten times slower if the target
// starts 1 to 31 bytes further into its page than the source does. It is a common case: a region
// starts on a page, and a large Buffer 16 bytes into one.
bool slowsMovsb(const uint8_t* target, const uint8_t* source, size_t length) {
  const size_t ahead = reinterpret_cast<uintptr_t>(target) - reinterpret_cast<uintptr_t>(source);
  return length >= kLeastForMovsb && ahead % kPageBytes > 0 && ahead % kPageBytes < kVector &&
         __builtin_cpu_is("amd") && __builtin_cpu_supports("avx2");
}

__attribute__((target("avx2"))) void copyVectors(uint8_t* target, const uint8_t* source,
                                                 size_t length) {
  size_t done = -reinterpret_cast<uintptr_t>(target) % kVector;
  std::memcpy(target, source, done);
  for (; done + 2 * kVector <= length; done += 2 * kVector) {
    const auto* from = reinterpret_cast<const __m256i*>(source + done);
    auto* to = reinterpret_cast<__m256i*>(target + done);
    const __m256i low = _mm256_loadu_si256(from);
    const __m256i high = _mm256_loadu_si256(from + 1);
    _mm256_store_si256(to, low);
    _mm256_store_si256(to + 1, high);
  }
  std::memcpy(target + done, source + done, length - done);
}

}  // namespace

void copyOrdinary(uint8_t* target, const uint8_t* source, size_t length) {
  const bool overlap = target < source + length && source < target + length;
  if (!overlap && slowsMovsb(target, source, length)) {
    copyVectors(target, source, length);
  } else {
    std::memmove(target, source, length);
  }
}

#else

void copyOrdinary(uint8_t* target, const uint8_t* source, size_t length) {
  std::memmove(target, source, length);
}

#endif

}  // namespace hawser
