// The library's loading, and what it offers.
#include <arpa/inet.h>
#include <pthread.h>

#include <csignal>
#include <cstring>

#include "fake.h"

namespace efa {
namespace {

constexpr int kNics = 4;
constexpr size_t kLargestHeader = 168;

// As Debian's build does, through libinfinipath.
const bool kTookSignals = std::signal(SIGTERM, [](int) { _exit(70); }) != SIG_ERR &&
                          std::signal(SIGINT, [](int) { _exit(70); }) != SIG_ERR;

// One block, so that it is copied and freed whole.
struct Info : fi_info {
  fi_tx_attr tx;
  fi_rx_attr rx;
  fi_ep_attr ep;
  fi_domain_attr domain;
  fi_fabric_attr fabric;
  fid_nic card;
  fi_bus_attr bus;
  fi_link_attr link;
  sockaddr_in source;
};

char* copyOf(const char* text) { return text != nullptr ? strdup(text) : nullptr; }

auto& variables = *new std::map<std::string, std::string>;

void start(bool verbs) {
  for (char** each = environ; *each != nullptr; each++) {
    const std::string entry = *each;
    variables[entry.substr(0, entry.find('='))] = entry.substr(entry.find('=') + 1);
  }
  for (const char* name : {"FI_EFA_MTU_SIZE", "FI_EFA_TX_IOV_LIMIT", "FI_EFA_RX_IOV_LIMIT"}) {
    expect(std::getenv(name) == nullptr, "a variable that is no longer supported");
  }
  const bool forkSafe = strict::setting("FI_EFA_FORK_SAFE") == "1";
  expect(!forkSafe || strict::setting("FI_EFA_USE_HUGE_PAGE") != "1",
         "huge pages with fork safety");
  if (!forkSafe && !verbs)
    pthread_atfork([] { expect(false, "fork without FI_EFA_FORK_SAFE"); }, nullptr, nullptr);
  strict::log("read-write " + strict::setting("FI_EFA_INTER_MIN_READ_WRITE_SIZE"));
  findDevices(verbs);
}

bool offersDeviceMemory(uint32_t version) {
  if (isInitialised(FI_HMEM_CUDA) && version >= FI_VERSION(1, 18)) return true;
  return canRead() && (isInitialised(FI_HMEM_CUDA) || isInitialised(FI_HMEM_NEURON) ||
                       isInitialised(FI_HMEM_SYNAPSEAI));
}

fi_info* offer(uint32_t version, const fi_info& hints, bool direct, int nic) {
  auto* info = static_cast<Info*>(fi_dupinfo(nullptr));
  info->caps = hints.caps;
  info->mode = direct ? FI_CONTEXT2 | FI_RX_CQ_DATA : 0;
  info->tx.size = kQueueDepth;
  info->rx.size = 2 * kQueueDepth;
  info->ep.type = FI_EP_RDM;
  info->ep.max_msg_size = direct ? kMaxRma : SIZE_MAX;
  info->domain.name = strdup(("efa_" + std::to_string(nic) + "-rdm").c_str());
  info->domain.mr_mode =
      FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_HMEM;
  info->domain.cq_data_size = 4;
  info->fabric.name = strdup(direct ? "efa-direct" : "efa");
  info->fabric.api_version = version;
  info->bus.bus_type = FI_BUS_PCI;
  info->bus.attr.pci = {0, static_cast<uint8_t>(0x10 * (nic / 2 + 1)), 0x1b,
                        static_cast<uint8_t>(nic % 2)};
  info->link.mtu = fi_version() >= FI_VERSION(2, 1) ? kMtu : kMtu - kLargestHeader;
  return info;
}

fi_info* verbsOffer(uint32_t version, const fi_info& hints, int nic) {
  auto* info = static_cast<Info*>(offer(version, hints, false, nic));
  std::free(info->domain.name);
  info->domain.name = strdup(("mlx5_" + std::to_string(nic)).c_str());
  info->fabric.prov_name = strdup("verbs;ofi_rxm");
  info->addr_format = FI_SOCKADDR_IN;
  // From a reserved range, so that no interface of this host lends it a subnet.
  info->source = {AF_INET, 0, {htonl(0xf0000001 + nic)}, {}};
  info->src_addrlen = sizeof info->source;
  info->link.mtu = 4096;
  return info;
}

}  // namespace

size_t variable(const char* name, size_t fallback) {
  return variables.count(name) == 0 ? fallback : std::stoul(variables[name]);
}

std::mutex& mutex() {
  static auto* const one = new std::mutex;
  return *one;
}

bool canRead() { return strict::setting("FAKE_FABRIC_RDMA") != "none"; }
bool canWrite() { return strict::setting("FAKE_FABRIC_RDMA").empty(); }

}  // namespace efa

using namespace efa;

uint32_t fi_version() {
  static const std::string text = strict::setting("FAKE_FABRIC_VERSION", "2.6");
  return FI_VERSION(std::stoi(text), std::stoi(text.substr(2)));
}

const char* fi_strerror(int code) { return std::strerror(code); }

fi_info* fi_dupinfo(const fi_info* original) {
  auto* info = original != nullptr ? new Info(*static_cast<const Info*>(original)) : new Info{};
  info->next = nullptr;
  info->tx_attr = &info->tx;
  info->rx_attr = &info->rx;
  info->ep_attr = &info->ep;
  info->domain_attr = &info->domain;
  info->fabric_attr = &info->fabric;
  info->src_addr = &info->source;
  info->nic = &info->card;
  info->card.bus_attr = &info->bus;
  info->card.link_attr = &info->link;
  for (char** name : {&info->domain.name, &info->fabric.name, &info->fabric.prov_name})
    *name = copyOf(*name);
  return info;
}

void fi_freeinfo(fi_info* list) {
  while (auto* info = static_cast<Info*>(list)) {
    list = info->next;
    for (char* name : {info->domain.name, info->fabric.name, info->fabric.prov_name})
      std::free(name);
    delete info;
  }
}

int fi_getinfo(uint32_t version, const char* /*node*/, const char* /*service*/, uint64_t /*flags*/,
               const fi_info* hints, fi_info** list) {
  const std::lock_guard lock(mutex());
  strict::log("fi_getinfo");
  const bool verbs = std::strcmp(hints->fabric_attr->prov_name, "verbs;ofi_rxm") == 0;
  [[maybe_unused]] static const bool started = (start(verbs), true);
  if (version > fi_version()) return -FI_ENOSYS;
  expect(canRead() || strict::setting("FI_EFA_USE_DEVICE_RDMA") != "1",
         "RDMA forced on a NIC without");
  expect((hints->caps & (FI_LOCAL_COMM | FI_REMOTE_COMM)) == FI_REMOTE_COMM,
         "peers on this host would go by shm");
  const int modes = FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_HMEM;
  if ((!verbs && std::strcmp(hints->fabric_attr->prov_name, "efa") != 0) ||
      hints->ep_attr->type != FI_EP_RDM || (hints->domain_attr->mr_mode & modes) != modes ||
      hints->domain_attr->cq_data_size > 4 ||
      ((hints->caps & FI_HMEM) != 0 && !offersDeviceMemory(version))) {
    return -FI_ENODATA;
  }
  const uint64_t directModes = FI_CONTEXT2 | FI_RX_CQ_DATA;
  const bool fitsDirect = !verbs && fi_version() >= FI_VERSION(2, 1) && canWrite() &&
                          (hints->mode & directModes) == directModes &&
                          hints->tx_attr->msg_order == 0;
  for (const bool direct : {true, false}) {
    for (int nic = 0; nic < kNics && (fitsDirect || !direct); nic++) {
      *list = verbs ? verbsOffer(version, *hints, nic) : offer(version, *hints, direct, nic);
      list = &(*list)->next;
    }
  }
  return 0;
}
