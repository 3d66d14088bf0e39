#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "fabric/discovery.h"

namespace hawser::fabric {

// One NIC's objects in libfabric, and what its endpoint says of itself.
struct Nic {
  // With `waits` it asks for a wait descriptor, and does without if there is none.
  Nic(const fi_info& offer, bool waits);

  bool isOf(std::string_view provider) const {
    return info->fabric_attr->prov_name != nullptr && info->fabric_attr->prov_name == provider;
  }

  Info info;
  Fid<fid_fabric> fabric;
  Fid<fid_domain> domain;
  Fid<fid_eq> errors;
  Fid<fid_av> peers;
  Fid<fid_cq> completions;
  Fid<fid_ep> endpoint;

  std::vector<uint8_t> address;
  // Readable when the completion queue has work, once fi_trywait has armed it. Or -1.
  int waitDescriptor = -1;
  // Each is empty where the provider does not say.
  std::optional<size_t> maxSend;
  std::optional<bool> emulatedRead;
  std::optional<bool> emulatedWrite;
  // Registering CUDA memory would succeed all the same, with a key that no NIC knows.
  bool refusesPeerToPeer = false;
};

}  // namespace hawser::fabric
