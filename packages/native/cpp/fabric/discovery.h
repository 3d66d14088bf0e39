#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fabric/library.h"

namespace hawser::fabric {

struct InfoFreer {
  void operator()(fi_info* info) const { library().freeinfo(info); }
};

using Info = std::unique_ptr<fi_info, InfoFreer>;

// Every way in which that provider offers reliable datagrams with RMA, the best first.
std::vector<Info> discover(const std::string& provider);

// Such as 0000:10:1b.0, or empty.
std::string pciAddressOf(const fi_info& info);

// Empty where the provider's addresses are of another sort.
std::string ipAddressOf(const fi_info& info);

}  // namespace hawser::fabric
