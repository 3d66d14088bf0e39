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
  const auto found = self.domain->regions.find(header.key);
  const uint64_t access = header.type == Type::kWrite ? FI_REMOTE_WRITE : FI_REMOTE_READ;
  const bool allowed = found != self.domain->regions.end() &&
                       found->second->allows(header.address, header.length, access);
  return allowed ? found->second : nullptr;
}

void land(Endpoint& self, Region& region, const Header& header, const uint8_t* payload,
          size_t size) {
  const uint64_t address = header.address + header.offset;
  if (region.iface == FI_HMEM_SYSTEM) {
    std::memcpy(region.bytes(address, size), payload, size);
  } else {
    if (self.onTheBus.empty()) self.busDrainsAt = Clock::now() + kTimeOnTheBus;
    self.onTheBus.push_back({&region, address, Bytes(payload, payload + size)});
  }
  if (!header.last || !header.hasData) return;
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
    answer.error = FI_EINVAL;
  } else if (header.type == Type::kWrite) {
    land(*this, *region, header, payload, size);
  } else {
    drainBus();
    answer.type = Type::kData;
    return emit(header.from, answer, region->bytes(header.address, header.length), header.length);
  }
  if (header.last) emit(header.from, answer);
}

}  // namespace efa
