// Routes, and operations up to their posting.
#include "fabric/rail.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace hawser::fabric {
namespace {

using Sort = Operation::Sort;

constexpr size_t kMostPosted = 2048;
constexpr int kLastPasses = 64;
constexpr auto kPulsePeriod = std::chrono::microseconds(500);

// From 1.17 to at least 2.6, rxm keeps the record of a connection that it could not start, and
// crashes on that as its address is removed. A pulse starts one if there is none, or shows that it
// cannot. Then there is nothing to close, and the address stays.
bool canRemove(const Nic& nic, fi_addr_t address) {
  if (!nic.isOf("verbs;ofi_rxm")) return true;
  const uint8_t pulse = 0;
  // The first may only take in the refusal of an earlier attempt, which leaves such a record too.
  for (int attempt = 0; attempt < 2; attempt++) {
    const ssize_t result = fi_inject(nic.endpoint.get(), &pulse, sizeof pulse, address);
    if (result != -FI_EAGAIN) return result == 0;
  }
  return true;
}

}  // namespace

Rail::Rail(const fi_info& offer, bool waits, Events& events) : nic(offer, waits), events_(events) {
  if (nic.isOf("tcp;ofi_rxm")) sockets_.emplace(nic);
}

Rail::~Rail() {
  if (sockets_ && started()) {
    for (const auto& [id, route] : routes_) sockets_->sever(route);
    sockets_->severAccepted();
  }
  // The endpoint goes before the memory that it uses.
  nic.endpoint.reset();
}

void Rail::start(size_t packetBytes, size_t receives, bool pulses) {
  require(packetBytes > 0, "packets that hold a byte");
  Pool& pool = pool_ ? *pool_ : pool_.emplace(nic, packetBytes);
  pulses_ = pulses;
  receives = std::min(receives, nic.info->rx_attr->size);
  while (receives-- > 0) unpostedReceives_.push_back(&pool.takePacket(Sort::kReceive));
  retry();
}

void Rail::addRoute(uint32_t id, const Bytes& address) {
  require(started() && routes_.count(id) == 0, "a new route on a started rail");
  require(address.size == nic.address.size(), "an address like our own");
  fi_addr_t inserted = FI_ADDR_NOTAVAIL;
  const int count = fi_av_insert(nic.peers.get(), address.data, 1, &inserted, 0, nullptr);
  check(count == 0 ? -FI_EADDRNOTAVAIL : count, "fi_av_insert");
  Route& route = routes_[id];
  route.id = id;
  route.address = inserted;
}

void Rail::removeRoute(uint32_t id) {
  Route& route = routeFor(id);
  // Closing a connection discards the packets that came by it and have not been read.
  for (int pass = 0; pass < kLastPasses && progress() != Found::kNothing;) pass++;
  if (sockets_) sockets_->sever(route);
  if (canRemove(nic, route.address)) fi_av_remove(nic.peers.get(), &route.address, 1, 0);
  for (Operation& operation : pool_->all()) {
    if (operation.route != &route) continue;
    if (operation.isTransfer()) events_.add(Event::kAbandoned, operation.id);
    if (operation.sort == Sort::kSend) {
      events_.add(Event::kUnsent, id, 0, operation.data, operation.size);
    }
    operation.route = nullptr;
    // One that was posted is libfabric's until it completes, which it may never do.
    if (operation.posted) {
      posted_--;
    } else {
      pool_->give(operation);
    }
  }
  blocked_.erase(std::remove(blocked_.begin(), blocked_.end(), &route), blocked_.end());
  routes_.erase(id);
}

bool Rail::send(uint32_t id, std::initializer_list<Bytes> parts) {
  Route& route = routeFor(id);
  size_t size = 0;
  for (const Bytes& part : parts) size += part.size;
  requireInside(0, size, pool_->packetBytes());
  if (route.sends == kSendsPerRoute) {
    route.refusedSend = true;
    return false;
  }
  Operation& operation = pool_->takePacket(Sort::kSend);
  operation.size = 0;
  for (const Bytes& part : parts) {
    if (part.size > 0) std::memcpy(operation.data + operation.size, part.data, part.size);
    operation.size += part.size;
  }
  route.sends++;
  submit(route, operation);
  return true;
}

void Rail::transfer(uint32_t id, const Operation& described) {
  Route& route = routeFor(id);
  // A target that does RMA in software sees no completions, and would take itself to be idle.
  if (pulses_ && !route.pulsing && Clock::now() - route.lastPulse > kPulsePeriod) {
    route.pulsing = true;
    route.lastPulse = Clock::now();
    submit(route, takeSignal(Sort::kPulse));
  }
  Operation& operation = pool_->takeTransfer(described.sort) = described;
  // With rxm the data follows by itself, as RxmSockets explains. One socket keeps the two in order.
  const auto data = sockets_ ? std::exchange(operation.remoteData, std::nullopt) : std::nullopt;
  submit(route, operation);
  if (!data) return;
  Operation& notice = takeSignal(Sort::kNotice);
  notice.remoteData = data;
  submit(route, notice);
}

Operation& Rail::takeSignal(Sort sort) {
  Operation& signal = pool_->takePacket(sort);
  signal.size = 1;
  signal.data[0] = 0;
  return signal;
}

Route& Rail::routeFor(uint32_t id) {
  const auto found = routes_.find(id);
  if (found == routes_.end()) check(-FI_ENOTCONN, "a route that was given up");
  return found->second;
}

void Rail::submit(Route& route, Operation& operation) {
  operation.route = &route;
  if (operation.isAwaited() && route.unfinished++ == 0) route.lastProgress = Clock::now();
  if (route.waiting.empty()) {
    if (tryPost(operation)) return;
    blocked_.push_back(&route);
  }
  route.waiting.push_back(&operation);
}

bool Rail::tryPost(Operation& operation) {
  if (posted_ == kMostPosted) return false;
  const ssize_t result = post(nic.endpoint.get(), operation);
  if (result == -FI_EAGAIN) return false;
  if (result == 0) {
    operation.posted = true;
    posted_++;
    const bool traces = operation.sort == Sort::kSend || operation.sort == Sort::kPulse;
    if (sockets_ && traces) sockets_->trace(*operation.route);
  } else {
    const int error = static_cast<int>(-result);
    finish(operation, error, library().strerror(error));
  }
  return true;
}

void Rail::retry() {
  while (!unpostedReceives_.empty() && post(nic.endpoint.get(), *unpostedReceives_.back()) == 0) {
    unpostedReceives_.pop_back();
  }
  if (blocked_.empty()) return;
  // They take turns at being first, for when there is room for only a few.
  std::rotate(blocked_.begin(), blocked_.begin() + 1, blocked_.end());
  const auto drained = [this](Route* route) {
    while (!route->waiting.empty() && tryPost(*route->waiting.front())) route->waiting.pop_front();
    return route->waiting.empty();
  };
  blocked_.erase(std::remove_if(blocked_.begin(), blocked_.end(), drained), blocked_.end());
}

}  // namespace hawser::fabric
