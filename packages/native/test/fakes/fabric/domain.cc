// Fabrics, domains, address vectors and queues.
#include <sys/eventfd.h>

#include <algorithm>
#include <cstring>

#include "fake.h"

namespace efa {
namespace {

template <typename Object>
fi_ops* plainOps() {
  return tableOf<fi_ops>([](fi_ops& ops) {
    ops.close = [](fid* self) {
      delete &as<Object>(self);
      return 0;
    };
  });
}

template <typename Object>
Object* childOf(fid_domain* domain) {
  auto* child = new Object{};
  child->fid.ops = childOps<Object>();
  child->domain = &as<Domain>(domain);
  child->domain->children++;
  return child;
}

int insert(fid_av* av, const void* raw, size_t count, fi_addr_t* inserted, uint64_t /*flags*/,
           void* /*context*/) {
  const std::lock_guard lock(mutex());
  auto& peers = as<Peers>(av);
  Address address;
  std::memcpy(address.data(), raw, address.size());
  expect(count == 1, "this fake inserts one address at a time");
  for (const auto& each : peers.known)
    expect(each.second != address, "an address inserted twice, which efa does not count");
  peers.severed.erase(address);
  peers.known[*inserted = peers.next++] = address;
  return 1;
}

// What was posted stays posted.
int remove(fid_av* av, fi_addr_t* address, size_t /*count*/, uint64_t /*flags*/) {
  const std::lock_guard lock(mutex());
  auto& peers = as<Peers>(av);
  expect(peers.known.count(*address) == 1, "an address removed twice");
  if (peers.domain->verbs && variable("FI_AV_REMOVE_CLEANUP", 0) != 0)
    peers.severed.insert(peers.known[*address]);
  peers.known.erase(*address);
  return 0;
}

int openPeers(fid_domain* domain, fi_av_attr* /*attributes*/, fid_av** av, void* /*context*/) {
  *av = childOf<Peers>(domain);
  (*av)->fid.fclass = FI_CLASS_AV;
  (*av)->ops = tableOf<fi_ops_av>([](fi_ops_av& ops) {
    ops.insert = insert;
    ops.remove = remove;
  });
  return 0;
}

ssize_t read(fid_cq* cq, void* into, size_t count) {
  const std::lock_guard lock(mutex());
  auto& entries = as<Completions>(cq).entries;
  as<Completions>(cq).domain->endpoint->progress();
  if (entries.empty()) return -FI_EAGAIN;
  ssize_t taken = 0;
  for (; count-- > 0 && !entries.empty() && entries.front().err == 0; entries.pop_front()) {
    const fi_cq_err_entry& entry = entries.front();
    static_cast<fi_cq_data_entry*>(into)[taken++] = {entry.op_context, entry.flags, entry.len,
                                                     nullptr, entry.data};
  }
  return taken > 0 ? taken : -FI_EAVAIL;
}

ssize_t readError(fid_cq* cq, fi_cq_err_entry* entry, uint64_t /*flags*/) {
  const std::lock_guard lock(mutex());
  auto& entries = as<Completions>(cq).entries;
  if (entries.empty() || entries.front().err == 0) return -FI_EAGAIN;
  expect(entry->err_data_size == 0, "an error entry that was not zeroed");
  *entry = entries.front();
  entries.pop_front();
  return 1;
}

int getWait(fid* cq, int command, void* descriptor) {
  as<int>(descriptor) = as<Completions>(cq).waitDescriptor;
  return command == FI_GETWAIT && as<int>(descriptor) >= 0 ? 0 : -FI_ENODATA;
}

int tryWait(fid_fabric* /*fabric*/, fid** queues, int count) {
  const std::lock_guard lock(mutex());
  auto& completions = as<Completions>(*queues);
  expect(count == 1 && completions.waitDescriptor >= 0, "a wait on a queue with no descriptor");
  eventfd_t rung = 0;
  eventfd_read(completions.waitDescriptor, &rung);
  completions.armed = completions.entries.empty();
  if (!completions.domain->endpoint->unstarted.empty()) ringDoorbell();
  return completions.armed ? 0 : -FI_EAGAIN;
}

int openCompletions(fid_domain* domain, fi_cq_attr* attributes, fid_cq** cq, void* /*context*/) {
  const Domain& owner = as<Domain>(domain);
  const bool waits = attributes->wait_obj == FI_WAIT_FD;
  const bool canWait = owner.verbs || fi_version() >= FI_VERSION(2, owner.direct ? 3 : 5);
  if ((waits ? !canWait : attributes->wait_obj != FI_WAIT_NONE) ||
      attributes->format != FI_CQ_FORMAT_DATA)
    return -FI_ENOSYS;
  auto* completions = childOf<Completions>(domain);
  completions->fid.ops->control = getWait;
  if (waits) completions->waitDescriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  completions->capacity = attributes->size;
  completions->fid.fclass = FI_CLASS_CQ;
  completions->ops = tableOf<fi_ops_cq>([](fi_ops_cq& ops) {
    ops.read = read;
    ops.readerr = readError;
    ops.strerror = [](fid_cq*, int, const void*, char*, size_t) {
      return "the fake NIC's own words";
    };
  });
  *cq = completions;
  return 0;
}

int closeDomain(fid* self) {
  const auto& regions = as<Domain>(self).regions;
  const auto isHeld = [](const auto& each) { return each.second->holders > 0; };
  expect(as<Domain>(self).children == 0 && std::none_of(regions.begin(), regions.end(), isHeld),
         "a domain closed before what it holds");
  strict::log("close " + as<Domain>(self).name);
  delete &as<Domain>(self);
  return 0;
}

int openDomain(fid_fabric* /*fabric*/, fi_info* info, fid_domain** opened, void* /*context*/) {
  auto* domain = new Domain{};
  domain->name = info->domain_attr->name;
  domain->nic = domain->name.at(domain->name.find('_') + 1) - '0';
  domain->verbs = domain->name.rfind("mlx5", 0) == 0;
  domain->direct = std::strcmp(info->fabric_attr->name, "efa-direct") == 0;
  domain->deviceMemory = (info->caps & FI_HMEM) != 0;
  domain->version = info->fabric_attr->api_version;
  domain->fid.ops = tableOf<fi_ops>([](fi_ops& ops) { ops.close = closeDomain; });
  domain->mr = tableOf<fi_ops_mr>([](fi_ops_mr& ops) { ops.regattr = registerRegion; });
  domain->ops = tableOf<fi_ops_domain>([](fi_ops_domain& ops) {
    ops.av_open = openPeers;
    ops.cq_open = openCompletions;
    ops.endpoint = openEndpoint;
  });
  *opened = domain;
  return 0;
}

int openEvents(fid_fabric* /*fabric*/, fi_eq_attr* /*attributes*/, fid_eq** eq, void* /*context*/) {
  *eq = new fid_eq{
      {FI_CLASS_EQ, nullptr, plainOps<fid_eq>()}, tableOf<fi_ops_eq>([](fi_ops_eq& ops) {
        ops.readerr = [](fid_eq*, fi_eq_err_entry*, uint64_t) -> ssize_t { return -FI_EAGAIN; };
      })};
  return 0;
}

}  // namespace
}  // namespace efa

int fi_fabric(fi_fabric_attr* /*attributes*/, fid_fabric** fabric, void* /*context*/) {
  *fabric = new fid_fabric{};
  (*fabric)->fid.ops = efa::plainOps<fid_fabric>();
  (*fabric)->ops = efa::tableOf<fi_ops_fabric>([](fi_ops_fabric& ops) {
    ops.domain = efa::openDomain;
    ops.eq_open = efa::openEvents;
    ops.trywait = efa::tryWait;
  });
  return 0;
}
