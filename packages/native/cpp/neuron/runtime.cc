#include "neuron/runtime.h"

#include <dlfcn.h>

#include <string>

#include "binding/failure.h"

namespace hawser::neuron {
namespace {

[[noreturn]] void missing() {
  const char* reason = dlerror();
  throw Failure("NRT_NO_LIBRARY", reason != nullptr ? reason : "libnrt.so.1 did not load");
}

// The library stays loaded, and is never closed: it may not start a second time.
Runtime load() {
  void* library = dlopen("libnrt.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    library = dlopen("/opt/aws/neuron/lib/libnrt.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) missing();
  Runtime loaded;
#define HAWSER_FIND(result, symbol, parameters) \
  loaded.symbol = reinterpret_cast<decltype(loaded.symbol)>(dlsym(library, #symbol));
#define HAWSER_NEED(result, symbol, parameters) \
  HAWSER_FIND(result, symbol, parameters)       \
  if (loaded.symbol == nullptr) missing();
  HAWSER_NRT_FUNCTIONS(HAWSER_NEED)
  HAWSER_NRT_OPTIONAL_FUNCTIONS(HAWSER_FIND)
#undef HAWSER_NEED
#undef HAWSER_FIND
  return loaded;
}

}  // namespace

const Runtime& runtime() {
  static const Runtime loaded = load();
  return loaded;
}

std::recursive_mutex& turn() {
  static auto* const mutex = new std::recursive_mutex;
  return *mutex;
}

void check(Status status, const char* call) {
  if (status == kSuccess) return;
  const auto nameOf = runtime().nrt_get_status_as_str;
  const char* name = nameOf != nullptr ? nameOf(status) : nullptr;
  const std::string number = std::to_string(status);
  throw Failure("NRT_" + number,
                std::string(call) + ": " + (name != nullptr ? name : "status " + number));
}

}  // namespace hawser::neuron
