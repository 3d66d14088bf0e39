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
  changed_.notify_one();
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
  polls_++;
  if (!halted_ && events_.size() < into.size) progress();
  return events_.take(into.data, into.size);
}

void Fabric::sleep() {
  armed_ = true;
  polls_ = 0;
  lastWork_ = Clock::now();
  changed_.notify_one();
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
    if (found == Rail::Found::kPulse) spinUntil_ = lastWork_ + kSpinAfterPulse;
  }
}

void Fabric::standIn() {
  std::unique_lock lock(mutex);
  for (Clock::time_point nextLook; !halted_;) {
    // The one poll that follows each sleep does not show that JavaScript is awake.
    const bool polled = std::exchange(polls_, 0) > 1;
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
    if (polled) {
      changed_.wait_for(lock, kLookAtJavaScript);
    } else if (now < std::max(lastWork_ + kSpin, spinUntil_)) {
      lock.unlock();
      std::this_thread::yield();
      lock.lock();
    } else {
      changed_.wait_for(lock,
                        std::min<Clock::duration>((now - lastWork_) / kNapDivisor, kLongestNap));
    }
  }
}

}  // namespace hawser::fabric
