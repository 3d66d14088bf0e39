#include "fabric/fabric.h"

#include <pthread.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <utility>

namespace hawser::fabric {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

constexpr microseconds kSpin(100);
constexpr milliseconds kSpinAfterPulse(2);
constexpr microseconds kBusyProgress(3);
constexpr microseconds kGapBetweenPieces(20);
constexpr microseconds kLongestPoll(100);
// A nap lasts this fraction of the time that has passed with nothing to do.
constexpr int kNapDivisor = 8;
constexpr milliseconds kLongestNap(50);
// A provider may queue work of its own, such as the answer to a handshake, that no descriptor
// shows.
constexpr milliseconds kLongestWait(1000);
constexpr milliseconds kLookAtJavaScript(2);
constexpr milliseconds kLookAtDeadlines(50);
// Core's windows keep honest peers far below this.
constexpr size_t kMostEventBytes = size_t{1} << 30;

struct Open {
  std::mutex mutex;
  std::set<Fabric*> fabrics;
};

// Never destroyed, since it is used at exit.
Open& open() {
  static auto* const all = new Open;
  return *all;
}

int makeEventCounter() { return checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "eventfd"); }

}  // namespace

Fabric::Fabric(napi_env env, milliseconds timeout)
    : doorbell(std::make_shared<Descriptor>(makeEventCounter())),
      env_(env),
      timeout_(timeout),
      alarm_(makeEventCounter()),
      thread_([this] { progressThread(); }) {
  // process.exit runs no cleanup hooks, but does run libfabric's destructor, after this.
  [[maybe_unused]] static const int registered = std::atexit(haltAll);
  // This runs ahead of the finalizers, which free registered memory in no particular order.
  napi_add_env_cleanup_hook(env, closeThis, this);
  const std::lock_guard lock(open().mutex);
  open().fabrics.insert(this);
}

Fabric::~Fabric() { close(); }

void Fabric::close() {
  if (!thread_.joinable()) return;
  napi_remove_env_cleanup_hook(env_, closeThis, this);
  const std::lock_guard all(open().mutex);
  open().fabrics.erase(this);
  {
    const std::lock_guard lock(mutex);
    halted_ = true;
  }
  rouse();
  thread_.join();
  rails_.clear();
}

void Fabric::haltAll() {
  const std::lock_guard all(open().mutex);
  for (Fabric* fabric : open().fabrics) {
    const std::lock_guard lock(fabric->mutex);
    fabric->halted_ = true;
  }
}

Rail& Fabric::addRail(const fi_info& offer, bool waits) {
  return rails_.emplace_back(offer, waits, events_);
}

Rail& Fabric::rail(size_t index) {
  require(!halted_ && index < rails_.size(), "an open rail");
  return rails_[index];
}

size_t Fabric::poll(const Bytes& into) {
  polls_.fetch_add(1, std::memory_order_relaxed);
  if (!halted_ && events_.size() < into.size) {
    if (pulsed_) {
      followTransfer();
    } else {
      progress();
    }
  }
  return events_.take(into.data, into.size);
}

void Fabric::sleep() {
  armed_ = true;
  polls_ = 0;
  lastWork_ = Clock::now();
  rouse();
}

void Fabric::expectWork() {
  if (std::exchange(restsUntilWoken_, false)) rouse();
}

void Fabric::answer() {
  eventfd_t rung = 0;
  eventfd_read(doorbell->number, &rung);
}

void Fabric::progress() {
  for (Rail& rail : rails_) {
    const Rail::Found found = rail.started() ? rail.progress() : Rail::Found::kNothing;
    if (found == Rail::Found::kNothing) continue;
    lastWork_ = Clock::now();
    if (found != Rail::Found::kPulse) continue;
    spinUntil_ = lastWork_ + kSpinAfterPulse;
    pulsed_ = true;
  }
}

// RMA in software moves bytes only within progress, and shows that only by taking time. Its sender
// waits on each piece, so a turn of the event loop between pieces cost 5% of the bandwidth.
void Fabric::followTransfer() {
  Clock::time_point now = Clock::now();
  const Clock::time_point latest = now + kLongestPoll;
  for (Clock::time_point until = now; now <= until && events_.empty();) {
    progress();
    const Clock::time_point before = std::exchange(now, Clock::now());
    if (now - before > kBusyProgress) until = std::min(now + kGapBetweenPieces, latest);
  }
  pulsed_ = now < spinUntil_;
}

void Fabric::progressThread() {
  pthread_setname_np(pthread_self(), "hawser-fabric");
  for (Clock::time_point nextLook; !halted_;) {
    // The one poll that follows each sleep does not show that JavaScript is awake.
    const bool polled = polls_.exchange(0, std::memory_order_relaxed) > 1;
    // While it is, it nearly always holds the mutex, and clashes made a short message 3% slower.
    if (polled && Clock::now() < nextLook) {
      nap(kLookAtJavaScript);
      continue;
    }
    std::unique_lock lock(mutex);
    if (halted_) return;
    if (!polled && events_.size() < kMostEventBytes) progress();
    const Clock::time_point now = Clock::now();
    if (now >= nextLook) {
      for (Rail& rail : rails_) rail.expire(now - timeout_);
      nextLook = now + kLookAtDeadlines;
    }
    if (armed_ && !events_.empty()) {
      armed_ = false;
      eventfd_write(doorbell->number, 1);
    }
    const bool spinning = now < std::max(lastWork_ + kSpin, spinUntil_);
    Clock::duration rest = kLookAtJavaScript;
    if (!polled) rest = spinning ? Clock::duration::zero() : planRest(now - lastWork_);
    lock.unlock();
    if (rest > Clock::duration::zero()) {
      nap(rest);
    } else {
      std::this_thread::yield();
    }
  }
}

Clock::duration Fabric::planRest(Clock::duration idle) {
  using Rest = Rail::Rest;
  Rest rest = events_.size() < kMostEventBytes ? Rest::kUntilWoken : Rest::kNap;
  watched_.clear();
  for (Rail& rail : rails_) {
    if (!rail.started() || events_.size() >= kMostEventBytes) continue;
    const Rest own = rail.rest();
    if (own > Rest::kNap) watched_.push_back({rail.nic.waitDescriptor, POLLIN, 0});
    rest = std::min(rest, own);
  }
  restsUntilWoken_ = rest == Rest::kUntilWoken;
  if (rest == Rest::kNone) return {};
  if (rest == Rest::kNap) return std::min<Clock::duration>(idle / kNapDivisor, kLongestNap);
  return restsUntilWoken_ ? kLongestWait : kLookAtDeadlines;
}

void Fabric::nap(Clock::duration longest) {
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(longest);
  const timespec limit{seconds.count(), std::chrono::nanoseconds(longest - seconds).count()};
  watched_.push_back({alarm_.number, POLLIN, 0});
  ppoll(watched_.data(), watched_.size(), &limit, nullptr);
  eventfd_t rung = 0;
  if (watched_.back().revents != 0) eventfd_read(alarm_.number, &rung);
  watched_.clear();
}

void Fabric::rouse() { eventfd_write(alarm_.number, 1); }

}  // namespace hawser::fabric
