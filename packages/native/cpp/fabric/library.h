#pragma once

#include <array>
#include <csignal>
#include <memory>
#include <string>

#include "fabric/abi.h"

namespace hawser::fabric {

// All else is reached through the objects that these return.
struct Library {
  decltype(&fi_getinfo) getinfo;
  decltype(&fi_freeinfo) freeinfo;
  decltype(&fi_dupinfo) dupinfo;
  decltype(&fi_fabric) fabric;
  decltype(&fi_strerror) strerror;
  uint32_t version;
};

// Loads libfabric on first use, and throws if it cannot.
const Library& library();

// Throws a negative result as an errno, which most of libfabric's codes are.
void check(ssize_t result, const char* call);

struct Closer {
  template <typename Object>
  void operator()(Object* object) const {
    fi_close(&object->fid);
  }
};

template <typename Object>
using Fid = std::unique_ptr<Object, Closer>;

// Some providers take over signals as they load or open. This gives them back to Node.
class KeptSignals {
 public:
  KeptSignals();
  KeptSignals(const KeptSignals&) = delete;
  KeptSignals& operator=(const KeptSignals&) = delete;
  ~KeptSignals();

 private:
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGSEGV, SIGBUS, SIGILL, SIGABRT};
  std::array<struct sigaction, kSignals.size()> actions_{};
};

}  // namespace hawser::fabric
