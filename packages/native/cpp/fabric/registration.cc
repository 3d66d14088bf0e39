#include "fabric/registration.h"

#include <sys/random.h>

#include "binding/failure.h"

namespace hawser::fabric {
namespace {

// For a provider that lets us choose. Whoever guesses a key reaches the memory.
uint64_t randomKey(size_t bytes) {
  uint64_t key = 0;
  checked(getrandom(&key, sizeof key, 0), "getrandom");
  return bytes > 0 && bytes < sizeof key ? key >> (64 - 8 * bytes) : key >> 1;
}

}  // namespace

Registration::Registration(fid_domain* domain, const fi_domain_attr& rules, const Extent& extent)
    : data(extent.data),
      size(extent.size),
      base((rules.mr_mode & FI_MR_VIRT_ADDR) != 0 ? reinterpret_cast<uintptr_t>(data) : 0) {
  const iovec range{data, size};
  Grown<fi_mr_attr> grown;
  fi_mr_attr& attributes = grown.known;
  attributes.mr_iov = extent.dmaBuf ? reinterpret_cast<const iovec*>(&*extent.dmaBuf) : &range;
  attributes.iov_count = 1;
  attributes.access = extent.access;
  attributes.iface = extent.iface;
  // Every kind's member of this union is an int.
  attributes.device.cuda = extent.device;
  if ((rules.mr_mode & FI_MR_PROV_KEY) == 0)
    attributes.requested_key = randomKey(rules.mr_key_size);
  fid_mr* region = nullptr;
  check(fi_mr_regattr(domain, &attributes, extent.dmaBuf ? kMrDmaBuf : 0, &region),
        "fi_mr_regattr");
  region_.reset(region);
}

}  // namespace hawser::fabric
