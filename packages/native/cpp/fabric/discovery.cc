#include "fabric/discovery.h"

#include <netdb.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <new>

namespace hawser::fabric {
namespace {

Info copyOf(const fi_info* info) {
  Info copy(library().dupinfo(info));
  if (!copy) throw std::bad_alloc();
  return copy;
}

// They name no fabric and ask for no ordering, so that efa-direct fits as well as efa.
Info hintsFor(const std::string& provider, uint64_t more) {
  Info hints = copyOf(nullptr);
  // Without FI_LOCAL_COMM, efa does not hand peers on this host to libfabric's shm provider, which
  // knows neither Neuron nor Gaudi memory and takes over signals.
  hints->caps = FI_MSG | FI_RMA | FI_REMOTE_COMM | more;
  hints->mode = FI_CONTEXT | FI_CONTEXT2 | FI_RX_CQ_DATA;
  hints->ep_attr->type = FI_EP_RDM;
  hints->fabric_attr->prov_name = strdup(provider.c_str());
  fi_domain_attr& domain = *hints->domain_attr;
  domain.mr_mode = FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_HMEM;
  domain.av_type = FI_AV_TABLE;
  domain.threading = FI_THREAD_DOMAIN;
  domain.cq_data_size = sizeof(uint32_t);
  return hints;
}

}  // namespace

std::vector<Info> discover(const std::string& provider) {
  const KeptSignals kept;
  const uint32_t version = std::min(library().version, kNewestVersion);
  std::vector<Info> found;
  for (const uint64_t more : {uint64_t{FI_HMEM}, uint64_t{0}}) {
    fi_info* first = nullptr;
    const int result =
        library().getinfo(version, nullptr, nullptr, 0, hintsFor(provider, more).get(), &first);
    if (result == -FI_ENODATA) continue;
    check(result, "fi_getinfo");
    const Info list(first);
    for (const fi_info* each = first; each != nullptr; each = each->next) {
      found.push_back(copyOf(each));
    }
  }
  return found;
}

std::string pciAddressOf(const fi_info& info) {
  const fi_bus_attr* bus = info.nic != nullptr ? info.nic->bus_attr : nullptr;
  if (bus == nullptr || bus->bus_type != FI_BUS_PCI) return "";
  const fi_pci_attr& pci = bus->attr.pci;
  char text[24];
  std::snprintf(text, sizeof text, "%04x:%02x:%02x.%x", pci.domain_id, pci.bus_id, pci.device_id,
                pci.function_id);
  return text;
}

std::string ipAddressOf(const fi_info& info) {
  if (info.addr_format != FI_SOCKADDR_IN && info.addr_format != FI_SOCKADDR_IN6) return "";
  std::array<char, NI_MAXHOST> text{};
  getnameinfo(static_cast<const sockaddr*>(info.src_addr), info.src_addrlen, text.data(),
              text.size(), nullptr, 0, NI_NUMERICHOST);
  return text.data();
}

}  // namespace hawser::fabric
