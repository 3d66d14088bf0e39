// Compiles only if the addon's declarations agree with pmix.h.
#include <pmix.h>

#include <type_traits>

#include "pmix/prototypes.h"

using namespace hawser::pmix;

#define COMPARE(result, name, parameters) \
  static_assert(std::is_same_v<result parameters, decltype(::name)>, #name);
HAWSER_PMIX_FUNCTIONS(COMPARE)

static_assert(kSuccess == PMIX_SUCCESS && kGlobalScope == PMIX_GLOBAL);
static_assert(kString == PMIX_STRING && kUint32 == PMIX_UINT32 && kWholeJob == PMIX_RANK_WILDCARD);
static_assert(sizeof(Process) == sizeof(pmix_proc_t));
static_assert(offsetof(Process, rank) == offsetof(pmix_proc_t, rank));
static_assert(sizeof(Value) == sizeof(pmix_value_t));
static_assert(sizeof(Value::type) == sizeof(pmix_value_t::type));
static_assert(offsetof(Value, data) == offsetof(pmix_value_t, data));
