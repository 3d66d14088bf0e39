// Endpoints, and the checks on what is posted to them.
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "fake.h"

namespace efa {
namespace {

using Type = Header::Type;

constexpr size_t kRxmBuffer = 16384;

// rxm sizes the device's queues by its variables alone.
bool fitsDevice() {
  const size_t universe = variable("FI_UNIVERSE_SIZE", 1024);
  const size_t sends = variable("FI_OFI_RXM_MSG_TX_SIZE", 128) * universe;
  const size_t receives = variable("FI_OFI_RXM_MSG_RX_SIZE", 4096);
  if (sends + receives > kMostCompletions || receives > kMostSharedReceives) return false;
  expect(variable("FI_OFI_RXM_TX_SIZE", 2048) <= sends, "more sends than the device's queue holds");
  expect(variable("FI_OFI_RXM_USE_SRX", 0) != 0, "receives that outlive their connection");
  return true;
}

// From here on, the source's kind of memory has libfabric ask the target to read.
size_t minReadWrite(fi_hmem_iface source) {
  if (source == FI_HMEM_SYSTEM) return 65536;
  return source == FI_HMEM_SYNAPSEAI ? 1 : 8761;
}

Work describe(const Endpoint& self, const iovec& local, void* descriptor, uint64_t access,
              void* context) {
  const auto& regions = self.domain->regions;
  const auto found = std::find_if(regions.begin(), regions.end(),
                                  [&](auto& each) { return each.second == descriptor; });
  Work work;
  work.localAddress = reinterpret_cast<uintptr_t>(local.iov_base);
  expect(self.enabled && context != nullptr, "an operation too early, or with no context");
  expect(found != regions.end() && found->second->allows(work.localAddress, local.iov_len, access),
         "a buffer without its descriptor from this NIC");
  work.localKey = found->first;
  work.header.length = local.iov_len;
  work.context = context;
  work.flags = access;
  return work;
}

ssize_t transmit(Endpoint& self, Work work, Type type, fi_addr_t peer) {
  expect(self.peers->known.count(peer) == 1, "a peer that is not in the address vector");
  if (self.random() % 8 == 0 || self.unstarted.size() + self.started.size() >= kQueueDepth)
    return -FI_EAGAIN;
  // The context is the provider's to write in.
  std::memset(work.context, 0xee, sizeof(fi_context2));
  work.to = self.peers->known[peer];
  work.header.type = type;
  work.header.id = ++self.lastId;
  self.unstarted.push_back(work);
  if (self.completions->armed) ringDoorbell();
  return 0;
}

ssize_t receive(fid_ep* ep, void* buffer, size_t size, void* descriptor, fi_addr_t /*from*/,
                void* context) {
  const std::lock_guard lock(mutex());
  auto& self = as<Endpoint>(ep);
  expect(self.receives.size() < 2 * kQueueDepth, "more receives than the queue holds");
  if (self.random() % 8 == 0) return -FI_EAGAIN;
  self.receives.push_back(describe(self, {buffer, size}, descriptor, FI_RECV, context));
  return 0;
}

ssize_t send(fid_ep* ep, const void* buffer, size_t size, void* descriptor, fi_addr_t peer,
             void* context) {
  const std::lock_guard lock(mutex());
  auto& self = as<Endpoint>(ep);
  expect(size <= (self.domain->verbs ? kRxmBuffer : kMtu), "a send longer than a packet");
  const iovec local{const_cast<void*>(buffer), size};
  return transmit(self, describe(self, local, descriptor, FI_SEND, context), Type::kSend, peer);
}

template <Type type>
ssize_t transfer(fid_ep* ep, const fi_msg_rma* message, uint64_t flags) {
  const std::lock_guard lock(mutex());
  auto& self = as<Endpoint>(ep);
  const bool write = type == Type::kWrite;
  expect(message->iov_count == 1 && message->rma_iov_count == 1 && message->desc != nullptr,
         "more than one range");
  const size_t size = message->msg_iov->iov_len;
  expect(size == message->rma_iov->len && (size <= kMaxRma || !self.domain->direct),
         "a transfer too long");
  expect((flags & FI_FENCE) == 0 && message->data <= UINT32_MAX,
         "a fence, or CQ data of over 4 bytes");
  Work work = describe(self, *message->msg_iov, *message->desc, write ? FI_WRITE : FI_READ,
                       message->context);
  work.flags |= flags & FI_DELIVERY_COMPLETE;
  work.header.unsolicited = self.unsolicited;
  work.header.longWrite = size >= minReadWrite(as<Region>(*message->desc).iface);
  work.header.key = message->rma_iov->key;
  work.header.address = message->rma_iov->addr;
  work.header.hasData = (flags & FI_REMOTE_CQ_DATA) != 0;
  work.header.data = static_cast<uint32_t>(message->data);
  const ssize_t result = transmit(self, work, type, message->addr);
  if (result == 0)
    strict::log((write ? "write " : "read ") + self.domain->name + " " + std::to_string(size));
  return result;
}

int getOption(fid* self, int /*level*/, int name, void* value, size_t* /*size*/) {
  using namespace hawser::fabric;
  const bool direct = as<Endpoint>(self).domain->direct;
  if (as<Endpoint>(self).domain->verbs) return -FI_ENOPROTOOPT;
  if (name == kOptMaxMessageSize) {
    as<size_t>(value) = direct ? kMtu : SIZE_MAX;
    return 0;
  }
  if (fi_version() < FI_VERSION(1, 18) ||
      (name != kOptEfaEmulatedRead && name != kOptEfaEmulatedWrite))
    return -FI_ENOPROTOOPT;
  as<bool>(value) = !(name == kOptEfaEmulatedRead ? canRead() : canWrite());
  return 0;
}

int setOption(fid* self, int /*level*/, int /*name*/, const void* /*value*/, size_t /*size*/) {
  expect(!as<Endpoint>(self).enabled, "an option set after fi_enable");
  return strict::setting("FAKE_FABRIC_P2P") == "0" ? -FI_EOPNOTSUPP : 0;
}

int bindTo(fid* ep, fid* other, uint64_t /*flags*/) {
  auto& self = as<Endpoint>(ep);
  if (other->fclass == FI_CLASS_AV) self.peers = &as<Peers>(other);
  if (other->fclass == FI_CLASS_CQ) self.completions = &as<Completions>(other);
  if (other->fclass == FI_CLASS_EQ) self.hasEventQueue = true;
  return 0;
}

int enable(fid* ep, int /*command*/, void* /*argument*/) {
  const std::lock_guard lock(mutex());
  auto& self = as<Endpoint>(ep);
  expect(self.peers != nullptr && self.completions != nullptr && self.hasEventQueue,
         "an endpoint without its queues");
  if (self.domain->verbs && !fitsDevice()) return -FI_EINVAL;
  if (const int error = strict::injected("FAKE_FABRIC_FAIL", "enable")) return -error;
  std::random_device entropy;
  std::snprintf(self.address.data(), self.address.size(), "%d-fake-nic-%08x%08x", self.domain->nic,
                entropy(), entropy());
  sockaddr_un name{AF_UNIX, {}};
  std::memcpy(name.sun_path + 1, self.address.data(), self.address.size());
  self.socket = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  const int room = 1 << 20;
  setsockopt(self.socket, SOL_SOCKET, SO_SNDBUF, &room, sizeof room);
  self.enabled = bind(self.socket, reinterpret_cast<sockaddr*>(&name), sizeof name) == 0;
  setWorking(self, self.enabled);
  return self.enabled ? 0 : -errno;
}

int closeEndpoint(fid* ep) {
  const std::lock_guard lock(mutex());
  auto& self = as<Endpoint>(ep);
  setWorking(self, false);
  self.drainBus();
  close(self.socket);
  self.domain->endpoint = nullptr;
  self.domain->children--;
  delete &self;
  return 0;
}

int getName(fid* ep, void* address, size_t* size) {
  if (std::exchange(*size, sizeof(Address)) < sizeof(Address)) return -FI_ETOOSMALL;
  std::memcpy(address, as<Endpoint>(ep).address.data(), sizeof(Address));
  return 0;
}

}  // namespace

int openEndpoint(fid_domain* domain, fi_info* info, fid_ep** endpoint, void* /*context*/) {
  auto* self = new Endpoint{};
  self->domain = &as<Domain>(domain);
  self->domain->endpoint = self;
  self->domain->children++;
  self->takesReceiveForData = (info->mode & FI_RX_CQ_DATA) != 0;
  self->unsolicited = !self->takesReceiveForData || fi_version() < FI_VERSION(2, 4);
  self->fid.ops = tableOf<fi_ops>([](fi_ops& ops) {
    ops.close = closeEndpoint;
    ops.bind = bindTo;
    ops.control = enable;
  });
  self->ops = tableOf<fi_ops_ep>([](fi_ops_ep& ops) {
    ops.getopt = getOption;
    ops.setopt = setOption;
  });
  self->cm = tableOf<fi_ops_cm>([](fi_ops_cm& ops) { ops.getname = getName; });
  self->msg = tableOf<fi_ops_msg>([](fi_ops_msg& ops) {
    ops.recv = receive;
    ops.send = send;
    // Only ever a pulse, which its receiver would drop.
    ops.inject = [](fid_ep*, const void*, size_t size, fi_addr_t) -> ssize_t {
      expect(size == 1, "an injection with something in it");
      return 0;
    };
  });
  self->rma = tableOf<fi_ops_rma>([](fi_ops_rma& ops) {
    ops.writemsg = transfer<Type::kWrite>;
    ops.readmsg = transfer<Type::kRead>;
  });
  *endpoint = self;
  return 0;
}

}  // namespace efa
