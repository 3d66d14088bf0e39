#include "fabric/library.h"

#include <dlfcn.h>

#include "binding/failure.h"

namespace hawser::fabric {
namespace {

[[noreturn]] void missing() {
  const char* reason = dlerror();
  throw Failure("FABRIC_NO_LIBRARY", reason != nullptr ? reason : "libfabric.so.1 did not load");
}

// A symbol's default version follows the library, and with it the layout of fi_info.
template <typename Function>
void pin(Function& function, void* handle, const char* name, const char* version) {
  function = reinterpret_cast<Function>(dlvsym(handle, name, version));
  if (function == nullptr) missing();
}

// The library stays loaded: it runs threads of its own.
Library load() {
  const KeptSignals kept;
  void* handle = nullptr;
  // The last try is for its error, which names no folder that may not exist.
  for (const char* path : {"libfabric.so.1", "/opt/amazon/efa/lib64/libfabric.so.1",
                           "/opt/amazon/efa/lib/libfabric.so.1", "libfabric.so.1"}) {
    if (handle == nullptr) handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  }
  if (handle == nullptr) missing();
  Library loaded{};
  decltype(&fi_version) version = nullptr;
  pin(loaded.getinfo, handle, "fi_getinfo", "FABRIC_1.3");
  pin(loaded.freeinfo, handle, "fi_freeinfo", "FABRIC_1.3");
  pin(loaded.dupinfo, handle, "fi_dupinfo", "FABRIC_1.3");
  pin(loaded.fabric, handle, "fi_fabric", "FABRIC_1.1");
  pin(loaded.strerror, handle, "fi_strerror", "FABRIC_1.0");
  pin(version, handle, "fi_version", "FABRIC_1.0");
  loaded.version = version();
  if (loaded.version >= kOldestVersion) return loaded;
  throw Failure("FABRIC_NO_LIBRARY", "libfabric " + std::to_string(FI_MAJOR(loaded.version)) + "." +
                                         std::to_string(FI_MINOR(loaded.version)) + " is too old");
}

}  // namespace

const Library& library() {
  static const Library loaded = load();
  return loaded;
}

void check(ssize_t result, const char* call) {
  if (result >= 0) return;
  const int code = static_cast<int>(-result);
  if (code < FI_ERRNO_OFFSET) throw std::system_error(code, std::generic_category(), call);
  throw Failure("FABRIC_ERROR", std::string(call) + ": " + library().strerror(code));
}

KeptSignals::KeptSignals() {
  for (size_t i = 0; i < kSignals.size(); i++) sigaction(kSignals[i], nullptr, &actions_[i]);
}

KeptSignals::~KeptSignals() {
  for (size_t i = 0; i < kSignals.size(); i++) sigaction(kSignals[i], &actions_[i], nullptr);
}

}  // namespace hawser::fabric
