// The part of libibverbs that the addon calls, so that it builds without rdma-core's headers.
// test/prototypes/verbs.cc compares it with verbs.h.
#pragma once

#include <cstdint>

struct ibv_context;
struct ibv_device;
struct ibv_device_attr;

namespace hawser::verbs {

// The layout of ibv_device_attr.
struct alignas(uint64_t) Attributes {
  int unused1[28];
  int maxQueuedWork;
  int unused2[4];
  int maxCompletions;
  int unused3[19];
  int maxSharedQueues;
  int maxSharedReceives;
  int unused4[2];
};

}  // namespace hawser::verbs

// X(result, name, parameters)
#define HAWSER_VERBS_FUNCTIONS(X)                    \
  X(ibv_device**, ibv_get_device_list, (int*))       \
  X(void, ibv_free_device_list, (ibv_device**))      \
  X(const char*, ibv_get_device_name, (ibv_device*)) \
  X(ibv_context*, ibv_open_device, (ibv_device*))    \
  X(int, ibv_close_device, (ibv_context*))           \
  X(int, ibv_query_device, (ibv_context*, ibv_device_attr*))
