// What a NIC does for its peers.
#include <algorithm>
#include <cstring>

#include "fake.h"

namespace efa {
namespace {

using Type = Header::Type;

constexpr std::chrono::milliseconds kTimeOnTheBus(20);

Region* reach(const Endpoint& self, const Header& header) {
  const auto& known = self.peers->known;
  const auto isSender = [&](const auto& each) { return each.second == header.from; };
  if (self.domain->direct && std::none_of(known.begin(), known.end(), isSender)) return nullptr;
  if (self.peers->severed.count(header.from) > 0) return nullptr;
  const auto found = self.domain->regions.find(header.key);
  const uint64_t access = header.type == Type::kWrite ? FI_REMOTE_WRITE : FI_REMOTE_READ;
  const bool allowed = found != self.domain->regions.end() &&
                       found->second->allows(header.address, header.length, access);
  return allowed ? found->second : nullptr;
}

// The errno for a write whose key is good, or 0.
int refusal(const Endpoint& self, const Region& region, const Header& header) {
  if (self.domain->verbs) return 0;
  if (canWrite()) return header.hasData && header.unsolicited != self.unsolicited ? FI_EINVAL : 0;
  if (region.iface == FI_HMEM_SYNAPSEAI && !header.longWrite) return FI_ENOSYS;
  // The NIC stores these bytes by a read of its own, which needs local write access.
  const bool stored = canRead() && (header.longWrite || region.iface == FI_HMEM_CUDA);
  const bool granted = (region.access & FI_RECV) != 0 || fi_version() >= FI_VERSION(2, 2);
  return stored && !granted ? FI_EINVAL : 0;
}

void land(Endpoint& self, Region& region, const Header& header, const uint8_t* payload,
          size_t size) {
  const uint64_t address = header.address + header.offset;
  // A verbs NIC acknowledges a write to host memory before that can be seen, too.
  if (region.iface == FI_HMEM_SYSTEM && !self.domain->verbs) {
    std::memcpy(region.bytes(address, size), payload, size);
  } else {
    if (self.onTheBus.empty()) self.busDrainsAt = Clock::now() + kTimeOnTheBus;
    self.onTheBus.push_back({&region, address, Bytes(payload, payload + size)});
  }
  if (!header.last || !header.hasData) return;
  if (self.domain->verbs) self.drainBus();
  if (self.takesReceiveForData) {
    self.unmatched.emplace_back(header, Bytes());
  } else {
    Work notice;
    notice.flags = FI_REMOTE_WRITE | FI_REMOTE_CQ_DATA;
    self.complete(notice, 0, header.length, header.data);
  }
}

}  // namespace

void Endpoint::drainBus() {
  for (const auto& [region, start, bytes] : onTheBus)
    std::copy(bytes.begin(), bytes.end(), region->bytes(start, bytes.size()));
  onTheBus.clear();
}

void Endpoint::serve(const Header& header, const uint8_t* payload, size_t size) {
  Header answer = header;
  answer.type = Type::kAck;
  if (header.type == Type::kSend) {
    unmatched.emplace_back(header, Bytes(payload, payload + size));
  } else if (Region* region = reach(*this, header); region == nullptr) {
    strict::log("refuse " + domain->name);
    answer.error = FI_EINVAL;
  } else if (header.type == Type::kWrite) {
    answer.error = refusal(*this, *region, header);
    if (answer.error == 0) land(*this, *region, header, payload, size);
  } else {
    drainBus();
    answer.type = Type::kData;
    return emit(header.from, answer, region->bytes(header.address, header.length), header.length);
  }
  if (header.last) emit(header.from, answer);
}

}  // namespace efa
