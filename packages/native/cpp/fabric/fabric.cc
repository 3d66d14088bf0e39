#include "fabric/fabric.h"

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

}  // namespace

Fabric::Fabric(napi_env env, milliseconds timeout)
    : doorbell(
          std::make_shared<Descriptor>(checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "eventfd"))),
      env_(env),
      timeout_(timeout),
      thread_([this] { standIn(); }) {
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

Rail& Fabric::addRail(const fi_info& offer) { return rails_.emplace_back(offer, events_); }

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

void Fabric::standIn() {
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
    const Clock::duration idle = now - lastWork_;
    lock.unlock();
    if (polled) {
      nap(kLookAtJavaScript);
    } else if (spinning) {
      std::this_thread::yield();
    } else {
      nap(std::min<Clock::duration>(idle / kNapDivisor, kLongestNap));
    }
  }
}

void Fabric::nap(Clock::duration longest) {
  std::unique_lock lock(napMutex_);
  napEnded_.wait_for(lock, longest, [this] { return std::exchange(roused_, false); });
}

void Fabric::rouse() {
  {
    const std::lock_guard lock(napMutex_);
    roused_ = true;
  }
  napEnded_.notify_one();
}

}  // namespace hawser::fabric
