// The part of libpmix that the addon calls, so that it builds without pmix.h.
// test/prototypes/pmix.cc compares it with the real header.
#pragma once

#include <cstddef>
#include <cstdint>

struct pmix_proc;
struct pmix_info;
struct pmix_value;

namespace hawser::pmix {

using Status = int;

constexpr Status kSuccess = 0;
constexpr uint8_t kGlobalScope = 3;
constexpr uint16_t kString = 3;
constexpr uint16_t kUint32 = 14;
constexpr uint32_t kWholeJob = UINT32_MAX - 1;

struct Process {
  char job[256];
  uint32_t rank;
};

struct Value {
  uint16_t type;
  union {
    char* string;
    uint32_t uint32;
    char widest[24];
  } data;
};

}  // namespace hawser::pmix

// X(result, name, parameters)
#define HAWSER_PMIX_FUNCTIONS(X)                                                               \
  X(Status, PMIx_Init, (pmix_proc*, pmix_info*, size_t))                                       \
  X(Status, PMIx_Finalize, (const pmix_info*, size_t))                                         \
  X(Status, PMIx_Abort, (int, const char*, pmix_proc*, size_t))                                \
  X(Status, PMIx_Put, (uint8_t, const char*, pmix_value*))                                     \
  X(Status, PMIx_Commit, ())                                                                   \
  X(Status, PMIx_Fence, (const pmix_proc*, size_t, const pmix_info*, size_t))                  \
  X(Status, PMIx_Get, (const pmix_proc*, const char*, const pmix_info*, size_t, pmix_value**)) \
  X(const char*, PMIx_Error_string, (Status))
