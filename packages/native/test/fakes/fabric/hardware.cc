// A NIC that can write works by itself. One that cannot leaves everything to whoever polls.
#include <poll.h>
#include <sys/eventfd.h>

#include <set>
#include <thread>

#include "fake.h"

namespace efa {
namespace {

auto& working = *new std::set<Endpoint*>;
const int kDoorbell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

[[noreturn]] void work() {
  for (std::vector<pollfd> sockets;; sockets.clear()) {
    timespec nap{0, 10'000'000};
    eventfd_t rung = 0;
    eventfd_read(kDoorbell, &rung);
    sockets.push_back({kDoorbell, POLLIN, 0});
    std::unique_lock lock(mutex());
    for (Endpoint* endpoint : working) {
      endpoint->progress();
      sockets.push_back({endpoint->socket, POLLIN, 0});
      if (!endpoint->outgoing.empty() || !endpoint->unstarted.empty()) nap.tv_nsec = 100'000;
    }
    lock.unlock();
    ppoll(sockets.data(), sockets.size(), &nap, nullptr);
  }
}

}  // namespace

void ringDoorbell() { eventfd_write(kDoorbell, 1); }

void setWorking(Endpoint& endpoint, bool wanted) {
  if (!canWrite()) return;
  [[maybe_unused]] static const bool started = (std::thread(work).detach(), true);
  if (wanted) {
    working.insert(&endpoint);
  } else {
    working.erase(&endpoint);
  }
}

}  // namespace efa
