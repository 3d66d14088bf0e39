#include "fabric/library.h"

#include "posix/shared_library.h"

namespace hawser::fabric {
namespace {

Library load() {
  const KeptSignals kept;
  const SharedLibrary shared("FABRIC_NO_LIBRARY",
                             {"libfabric.so.1", "/opt/amazon/efa/lib64/libfabric.so.1",
                              "/opt/amazon/efa/lib/libfabric.so.1"});
  Library loaded{};
  decltype(&fi_version) version = nullptr;
  // Each names its version, since the default follows the library, and with it fi_info's layout.
  shared.need(loaded.getinfo, "fi_getinfo", "FABRIC_1.3");
  shared.need(loaded.freeinfo, "fi_freeinfo", "FABRIC_1.3");
  shared.need(loaded.dupinfo, "fi_dupinfo", "FABRIC_1.3");
  shared.need(loaded.fabric, "fi_fabric", "FABRIC_1.1");
  shared.need(loaded.strerror, "fi_strerror", "FABRIC_1.0");
  shared.need(version, "fi_version", "FABRIC_1.0");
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
