// A NIC's own side of its operations, as datagrams on a Unix socket.
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <optional>

#include "fake.h"

namespace efa {
namespace {

using Type = Header::Type;

constexpr size_t kFragmentBytes = 128 << 10;

// The errno for operations while the wire is cut, which may be 0.
std::optional<int> cut() {
  const char* path = std::getenv("FAKE_FABRIC_CUT");
  if (path == nullptr || access(path, F_OK) != 0) return std::nullopt;
  int error = 0;
  std::ifstream(path) >> error;
  return error;
}

// Some of what was posted, in any order.
void startSome(Endpoint& self, int error) {
  std::shuffle(self.unstarted.begin(), self.unstarted.end(), self.random);
  for (size_t left = self.unstarted.size() / 4; self.unstarted.size() > left;) {
    const Work work = self.unstarted.back();
    self.unstarted.pop_back();
    const uint8_t* bytes = self.localBytes(work);
    if (error != 0 || bytes == nullptr) {
      self.complete(work, error != 0 ? error : FI_EINVAL);
      continue;
    }
    self.emit(work.to, work.header, bytes,
              work.header.type == Type::kRead ? 0 : work.header.length);
    if (work.header.type == Type::kWrite && (work.flags & FI_DELIVERY_COMPLETE) == 0) {
      self.complete(work, 0);
    } else {
      self.started[work.header.id] = work;
    }
  }
}

// What is for a dead peer is lost in silence.
void flush(Endpoint& self) {
  for (auto each = self.outgoing.begin(); each != self.outgoing.end();) {
    auto& [to, datagrams] = *each;
    sockaddr_un name{AF_UNIX, {}};
    std::memcpy(name.sun_path + 1, to.data(), to.size());
    for (; !datagrams.empty(); datagrams.pop_front()) {
      const Bytes& next = datagrams.front();
      if (sendto(self.socket, next.data(), next.size(), 0, reinterpret_cast<sockaddr*>(&name),
                 sizeof name) < 0 &&
          errno == EAGAIN)
        break;
    }
    each = datagrams.empty() ? self.outgoing.erase(each) : std::next(each);
  }
}

void onAnswer(Endpoint& self, const Header& header, const uint8_t* payload, size_t size) {
  const auto found = self.started.find(header.id);
  if (found == self.started.end()) return;
  uint8_t* const bytes = self.localBytes(found->second);
  if (header.type == Type::kData && bytes != nullptr)
    std::memcpy(bytes + header.offset, payload, size);
  if (!header.last) return;
  self.complete(found->second, bytes != nullptr ? header.error : FI_EINVAL);
  self.started.erase(found);
}

void match(Endpoint& self) {
  for (; !self.unmatched.empty() && !self.receives.empty(); self.unmatched.pop_front()) {
    const auto& [header, bytes] = self.unmatched.front();
    Work work = self.receives.front();
    self.receives.pop_front();
    expect(bytes.size() <= work.header.length && self.localBytes(work) != nullptr,
           "a receive that cannot hold a packet");
    std::copy(bytes.begin(), bytes.end(), self.localBytes(work));
    if (header.type == Type::kWrite) work.flags = FI_REMOTE_WRITE | FI_REMOTE_CQ_DATA;
    self.complete(work, 0, bytes.size(), header.data);
  }
}

}  // namespace

uint8_t* Endpoint::localBytes(const Work& work) const {
  const auto found = domain->regions.find(work.localKey);
  return found == domain->regions.end()
             ? nullptr
             : found->second->bytes(work.localAddress, work.header.length);
}

void Endpoint::complete(const Work& work, int error, size_t length, uint64_t data) {
  expect(completions->entries.size() < completions->capacity, "a completion queue overran");
  fi_cq_err_entry& entry = completions->entries.emplace_back();
  entry.op_context = work.context;
  entry.flags = work.flags & ~FI_DELIVERY_COMPLETE;
  entry.len = length;
  entry.data = data;
  entry.err = entry.prov_errno = error;
}

// The last bytes go first.
void Endpoint::emit(const Address& to, Header header, const uint8_t* payload, size_t size) {
  header.from = address;
  do {
    const size_t length = std::min(size, kFragmentBytes);
    header.offset = size -= length;
    header.last = size == 0;
    header.carried = length;
    std::deque<Bytes>& queue = outgoing[to];
    if (queue.empty() || queue.back().size() + length > kFragmentBytes) queue.emplace_back();
    const auto* const head = reinterpret_cast<const uint8_t*>(&header);
    queue.back().insert(queue.back().end(), head, head + sizeof header);
    if (length > 0)
      queue.back().insert(queue.back().end(), payload + size, payload + size + length);
  } while (size > 0);
}

void Endpoint::progress() {
  static Bytes& datagram = *new Bytes(sizeof(Header) + kFragmentBytes);
  const std::optional<int> error = cut();
  startSome(*this, error.value_or(0));
  for (ssize_t size; (size = recv(socket, datagram.data(), datagram.size(), 0)) > 0;) {
    Header header;
    for (uint8_t* next = datagram.data(); next < datagram.data() + size; next += header.carried) {
      std::memcpy(&header, next, sizeof header);
      next += sizeof header;
      if (header.type == Type::kAck || header.type == Type::kData) {
        onAnswer(*this, header, next, header.carried);
      } else {
        serve(header, next, header.carried);
      }
    }
  }
  match(*this);
  if (Clock::now() > busDrainsAt) drainBus();
  if (!error) flush(*this);
}

}  // namespace efa
