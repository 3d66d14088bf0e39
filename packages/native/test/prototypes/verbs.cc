// Compiles only if the addon's declarations agree with verbs.h.
#include <infiniband/verbs.h>

#include <cstddef>
#include <type_traits>

#include "verbs/prototypes.h"

#define COMPARE(result, name, parameters) \
  static_assert(std::is_same_v<result parameters, decltype(::name)>, #name);
HAWSER_VERBS_FUNCTIONS(COMPARE)

using hawser::verbs::Attributes;
static_assert(sizeof(Attributes) == sizeof(ibv_device_attr));
static_assert(offsetof(Attributes, maxQueuedWork) == offsetof(ibv_device_attr, max_qp_wr));
static_assert(offsetof(Attributes, maxCompletions) == offsetof(ibv_device_attr, max_cqe));
static_assert(offsetof(Attributes, maxSharedQueues) == offsetof(ibv_device_attr, max_srq));
static_assert(offsetof(Attributes, maxSharedReceives) == offsetof(ibv_device_attr, max_srq_wr));
