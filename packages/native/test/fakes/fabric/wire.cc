// A NIC's own side of its operations, as datagrams on a Unix socket.
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <optional>
#include <utility>

#include "fake.h"

namespace efa {
namespace {

using Type = Header::Type;

constexpr size_t kFragmentBytes = 128 << 10;

// What FAKE_FABRIC_CUT holds.
struct Cut {
  enum Mischief : int { kNone, kLandsLate, kLosesSends };
  int error = 0;
  int nic = -1;
  int mischief = kNone;

  // An address starts with the number of its NIC.
  bool lies(const Address& from, const Address& to) const {
    return nic < 0 || from[0] - '0' == nic || to[0] - '0' == nic;
  }
};

std::optional<Cut> readCut() {
  const char* path = std::getenv("FAKE_FABRIC_CUT");
  if (path == nullptr || access(path, F_OK) != 0) return std::nullopt;
  std::ifstream file(path);
  Cut cut;
  file >> cut.error >> cut.nic >> cut.mischief;
  return file.is_open() ? std::optional(cut) : std::nullopt;
}

// Some of what was posted, in any order.
void startSome(Endpoint& self, const std::optional<Cut>& any) {
  std::shuffle(self.unstarted.begin(), self.unstarted.end(), self.random);
  for (size_t left = self.unstarted.size() / 4; self.unstarted.size() > left;) {
    const Work work = self.unstarted.back();
    self.unstarted.pop_back();
    const Cut cut = any && any->lies(self.address, work.to) ? *any : Cut{};
    const Type type = work.header.type;
    const uint8_t* bytes = self.localBytes(work);
    if (cut.mischief == Cut::kLosesSends && type == Type::kSend) {
      strict::log("lose " + std::to_string(work.header.length));
      self.complete(work, 0);
      continue;
    }
    const int error = bytes == nullptr ? FI_EINVAL : cut.error;
    const bool late = cut.mischief == Cut::kLandsLate && type == Type::kWrite && bytes != nullptr;
    if (error == 0 || late)
      self.emit(work.to, work.header, bytes, type == Type::kRead ? 0 : work.header.length);
    if (error != 0 || (type == Type::kWrite && (work.flags & FI_DELIVERY_COMPLETE) == 0)) {
      self.complete(work, error);
    } else {
      self.started[work.header.id] = work;
    }
  }
}

// What is for a dead peer is lost in silence.
void flush(Endpoint& self, const std::optional<Cut>& cut) {
  for (auto each = self.outgoing.begin(); each != self.outgoing.end();) {
    auto& [to, datagrams] = *each;
    sockaddr_un name{AF_UNIX, {}};
    std::memcpy(name.sun_path + 1, to.data(), to.size());
    for (; !datagrams.empty() && !(cut && cut->lies(self.address, to)); datagrams.pop_front()) {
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
  if (!std::exchange(completions->armed, false)) return;
  strict::log("wake " + domain->name);
  eventfd_write(completions->waitDescriptor, 1);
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
  const std::optional<Cut> cut = readCut();
  startSome(*this, cut);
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
  flush(*this, cut);
}

}  // namespace efa
