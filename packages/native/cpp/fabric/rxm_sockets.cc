#include "fabric/rxm_sockets.h"

#include <linux/sockios.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>

namespace hawser::fabric {
namespace {

using Address = std::vector<uint8_t>;

// No connection is lost and made again within this.
constexpr std::chrono::milliseconds kTracePeriod(1);
constexpr int kTraceAttempts = 3;
// Of progress that takes nothing from a socket, before tcp is sure to have met its end.
constexpr int kQuietPasses = 16;

ino_t inodeOf(int number) {
  struct stat status {};
  return fstat(number, &status) == 0 ? status.st_ino : 0;
}

bool isOpen(const Socket& socket) {
  return socket.inode != 0 && inodeOf(socket.number) == socket.inode;
}

// `ask` is getsockname or getpeername. It gives nothing where that fails.
Address endOf(int number, int (*ask)(int, sockaddr*, socklen_t*)) {
  sockaddr_storage address{};
  socklen_t size = sizeof address;
  if (ask(number, reinterpret_cast<sockaddr*>(&address), &size) != 0) return {};
  const auto* bytes = reinterpret_cast<const uint8_t*>(&address);
  return {bytes, bytes + size};
}

// The process's connections that were accepted at `ours`, or dialled to `theirs`.
std::vector<Socket> connections(const Address& ours, const Address& theirs) {
  std::vector<Socket> found;
  std::error_code error;
  for (std::filesystem::directory_iterator each("/proc/self/fd", error), end; each != end;
       each.increment(error)) {
    const auto number = static_cast<int>(std::strtol(each->path().filename().c_str(), nullptr, 10));
    const Address far = endOf(number, getpeername);
    if (!far.empty() && (far == theirs || endOf(number, getsockname) == ours)) {
      found.push_back({number, inodeOf(number)});
    }
  }
  return found;
}

int queued(const Socket& socket, unsigned long queue) {
  int bytes = 0;
  return ioctl(socket.number, queue, &bytes) == 0 ? bytes : 0;
}

uint64_t bytesWritten(const Socket& socket) {
  const auto acknowledged = [&] {
    tcp_info info{};
    socklen_t size = sizeof info;
    getsockopt(socket.number, IPPROTO_TCP, TCP_INFO, &info, &size);
    return info.tcpi_bytes_acked;
  };
  for (;;) {
    const uint64_t before = acknowledged();
    const int waiting = queued(socket, SIOCOUTQ);
    if (acknowledged() == before) return before + static_cast<uint64_t>(waiting);
  }
}

}  // namespace

// libfabric does not name the socket, and addresses do not tell apart the peers that dialled from
// one host. So this sends a pulse, and sees which socket takes it.
void RxmSockets::trace(Route& route) const {
  const Clock::time_point now = Clock::now();
  if (now - route.lastTrace < kTracePeriod) return;
  route.lastTrace = now;
  if (isOpen(route.socket)) return;
  const std::vector<Socket> candidates = candidatesFor(route);
  // Another thread's context may write to the same peer at the same moment.
  for (int attempt = 0; attempt < kTraceAttempts; attempt++) {
    std::vector<uint64_t> before(candidates.size());
    for (size_t i = 0; i < candidates.size(); i++) before[i] = bytesWritten(candidates[i]);
    const uint8_t pulse = 0;
    if (fi_inject(nic_.endpoint.get(), &pulse, sizeof pulse, route.address) != 0) return;
    std::vector<Socket> takers;
    for (size_t i = 0; i < candidates.size(); i++) {
      if (bytesWritten(candidates[i]) != before[i]) takers.push_back(candidates[i]);
    }
    if (takers.size() == 1) route.socket = takers.front();
    if (takers.size() <= 1) return;
  }
}

void RxmSockets::severAccepted() const {
  for (const Socket& socket : connections(nic_.address, {})) sever(socket);
}

void RxmSockets::sever(const Socket& socket) const {
  if (!isOpen(socket)) return;
  shutdown(socket.number, SHUT_RDWR);
  for (int quiet = 0; quiet < kQuietPasses && isOpen(socket);) {
    const int unread = queued(socket, SIOCINQ);
    // This makes progress, and leaves the completions where they are.
    fi_cq_read(nic_.completions.get(), nullptr, 0);
    quiet = queued(socket, SIOCINQ) < unread ? 0 : quiet + 1;
  }
}

std::vector<Socket> RxmSockets::candidatesFor(const Route& route) const {
  Address theirs(nic_.address.size());
  size_t size = theirs.size();
  if (fi_av_lookup(nic_.peers.get(), route.address, theirs.data(), &size) != 0) return {};
  return connections(nic_.address, theirs);
}

}  // namespace hawser::fabric
