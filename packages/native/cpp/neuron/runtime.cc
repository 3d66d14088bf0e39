#include "neuron/runtime.h"

#include <string>

#include "posix/shared_library.h"

namespace hawser::neuron {
namespace {

Runtime load() {
  const SharedLibrary library("NRT_NO_LIBRARY", {"libnrt.so.1", "/opt/aws/neuron/lib/libnrt.so.1"});
  Runtime loaded;
#define HAWSER_FIND(result, symbol, parameters) library.find(loaded.symbol, #symbol);
#define HAWSER_NEED(result, symbol, parameters) library.need(loaded.symbol, #symbol);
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
