#include "tcp/thread.h"

#include <pthread.h>
#include <sched.h>
#include <sys/epoll.h>

#include <array>
#include <chrono>

namespace hawser::tcp {
namespace {

// No rail has this number.
constexpr uint64_t kQuit = 0;
// Waking a thread takes longer than a round trip on loopback, so one that has served a short
// request looks for the next for this long.
constexpr std::chrono::microseconds kLookFor{50};
// A thread that has yielded waits out the other's time slice, where one that sleeps is woken at
// once. So after a slow yield it does not look for a while.
constexpr std::chrono::microseconds kSlowYield{300};
constexpr std::chrono::milliseconds kRest{200};

}  // namespace

Thread::Thread()
    : epoll_(checked(epoll_create1(EPOLL_CLOEXEC), "epoll_create1")),
      quit_(checked(eventfd(0, EFD_CLOEXEC), "eventfd")) {
  epoll_event event{EPOLLIN, {}};
  event.data.u64 = kQuit;
  checked(epoll_ctl(epoll_.number, EPOLL_CTL_ADD, quit_.number, &event), "epoll_ctl");
  thread_ = std::thread([this] { run(); });
  pthread_setname_np(thread_.native_handle(), "hawser-tcp");
}

Thread::~Thread() {
  eventfd_write(quit_.number, 1);
  thread_.join();
}

void Thread::add(const std::shared_ptr<Rail>& rail) {
  const std::lock_guard lock(mutex_);
  checked(watch(EPOLL_CTL_ADD, *rail), "epoll_ctl");
  rails_[rail->number] = rail;
}

void Thread::prod(const Rail& rail) { checked(watch(EPOLL_CTL_MOD, rail), "epoll_ctl"); }

void Thread::remove(Rail& rail) {
  watch(EPOLL_CTL_DEL, rail);
  rail.stop();
  const std::lock_guard lock(mutex_);
  rails_.erase(rail.number);
}

int Thread::watch(int operation, const Rail& rail) {
  epoll_event event{EPOLLIN | EPOLLOUT | EPOLLET, {}};
  event.data.u64 = rail.number;
  return epoll_ctl(epoll_.number, operation, rail.socket(), &event);
}

std::shared_ptr<Rail> Thread::find(uint64_t number) {
  const std::lock_guard lock(mutex_);
  const auto found = rails_.find(number);
  return found == rails_.end() ? nullptr : found->second;
}

void Thread::run() {
  using Clock = std::chrono::steady_clock;
  std::array<epoll_event, 64> events{};
  std::vector<uint64_t> due;
  Clock::time_point lookUntil;
  Clock::time_point restUntil;
  for (;;) {
    const bool awake = !due.empty() || Clock::now() < lookUntil;
    const int count = epoll_wait(epoll_.number, events.data(), events.size(), awake ? 0 : -1);
    for (int i = 0; i < count; i++) {
      const uint64_t number = events[i].data.u64;
      if (number == kQuit) return;
      if (std::find(due.begin(), due.end(), number) == due.end()) due.push_back(number);
    }
    if (due.empty()) {
      const auto before = Clock::now();
      sched_yield();
      if (Clock::now() - before > kSlowYield) restUntil = Clock::now() + kRest;
    }
    const auto isDone = [&](uint64_t number) {
      const auto rail = find(number);
      const auto turn = rail ? rail->takeTurn() : Rail::Turn::idle;
      if (turn == Rail::Turn::expectsMore && Clock::now() > restUntil) {
        lookUntil = Clock::now() + kLookFor;
      }
      return turn != Rail::Turn::unfinished;
    };
    due.erase(std::remove_if(due.begin(), due.end(), isDone), due.end());
  }
}

}  // namespace hawser::tcp
