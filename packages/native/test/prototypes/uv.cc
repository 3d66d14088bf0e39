// Compiles only if the addon's declarations agree with uv.h.
#include <uv.h>

#include <type_traits>

#include "uv/prototypes.h"

#define COMPARE(result, name, parameters) \
  static_assert(std::is_same_v<result parameters, decltype(::name)>, #name);
HAWSER_UV_FUNCTIONS(COMPARE)

static_assert(std::is_same_v<size_t(uv_handle_type), decltype(uv_handle_size)>);
static_assert(sizeof(uv_handle_type) == sizeof(int) && hawser::uv::kPollHandle == UV_POLL);
static_assert(hawser::uv::kReadable == UV_READABLE && hawser::uv::kWritable == UV_WRITABLE);
