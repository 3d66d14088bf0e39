// The part of libuv that the addon calls. Node exports these, but Node-API's headers leave uv.h
// out. test/prototypes/uv.cc compares them with the real header.
#pragma once

#include <cstddef>

struct uv_loop_s;
struct uv_handle_s;
struct uv_poll_s;

namespace hawser::uv {

constexpr int kPollHandle = 8;
constexpr int kReadable = 1;
constexpr int kWritable = 2;

}  // namespace hawser::uv

// X(result, name, parameters)
#define HAWSER_UV_FUNCTIONS(X)                              \
  X(int, uv_backend_fd, (const uv_loop_s*))                 \
  X(void*, uv_handle_get_data, (const uv_handle_s*))        \
  X(void, uv_handle_set_data, (uv_handle_s*, void*))        \
  X(void, uv_ref, (uv_handle_s*))                           \
  X(void, uv_unref, (uv_handle_s*))                         \
  X(void, uv_close, (uv_handle_s*, void (*)(uv_handle_s*))) \
  X(int, uv_poll_init, (uv_loop_s*, uv_poll_s*, int))       \
  X(int, uv_poll_start, (uv_poll_s*, int, void (*)(uv_poll_s*, int, int)))

// Weak, so that the addon also loads in a runtime that lacks them. It calls them only on Node.
#define HAWSER_UV_DECLARE(result, name, parameters) \
  extern "C" __attribute__((weak)) result name parameters;
