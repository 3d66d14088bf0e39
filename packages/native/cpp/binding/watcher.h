#pragma once

#include "binding/resource.h"

namespace hawser {

// Calls JavaScript for as long as a descriptor is ready. uv/watcher.cc has the one for Node, and
// binding/watcher.cc the one for other runtimes.
struct Watcher : Resource {
  // Says what to watch for, and whether that keeps the process alive.
  virtual void set(bool read, bool write, bool keepsAlive) = 0;
};

// Makes what a watcher's callback threw an uncaught exception, as from any other event.
inline void reportUncaught(napi_env env) {
  bool threw = false;
  napi_is_exception_pending(env, &threw);
  if (!threw) return;
  napi_value error = nullptr;
  napi_get_and_clear_last_exception(env, &error);
  napi_fatal_exception(env, error);
}

}  // namespace hawser
