#pragma once

#include <optional>

#include "fabric/library.h"

namespace hawser::fabric {

// Memory as a NIC is told of it.
struct Extent {
  uint8_t* data = nullptr;
  size_t size = 0;
  uint64_t access = FI_SEND | FI_RECV;
  fi_hmem_iface iface = FI_HMEM_SYSTEM;
  int device = 0;
  std::optional<DmaBuf> dmaBuf;
};

class Registration {
 public:
  Registration(fid_domain* domain, const fi_domain_attr& rules, const Extent& extent);

  // Unlike the destructor, this reports a failure.
  void close() { check(fi_close(&region_.release()->fid), "fi_close"); }
  void* descriptor() const { return fi_mr_desc(region_.get()); }
  uint64_t key() const { return fi_mr_key(region_.get()); }

  uint8_t* const data;
  const size_t size;
  // What a peer calls the first byte.
  const uint64_t base;

 private:
  Fid<fid_mr> region_;
};

}  // namespace hawser::fabric
