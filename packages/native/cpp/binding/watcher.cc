// A watcher that needs only Node-API, for runtimes whose event loop is not libuv's. One thread
// waits for every watched descriptor, and queues a call on the event loop of the one that is ready.
#include "binding/watcher.h"

#include <pthread.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <map>
#include <mutex>
#include <thread>

#include "binding/exports.h"
#include "posix/descriptor.h"

namespace hawser {
namespace {

class WatchThread {
 public:
  // Never destroyed, since its thread runs until the process ends.
  static WatchThread& instance() {
    static auto* const only = new WatchThread;
    return *only;
  }

  // Makes one call of `function` when the descriptor has any of these events.
  void arm(uint64_t id, int descriptor, uint32_t events, napi_threadsafe_function function) {
    const std::lock_guard lock(mutex_);
    epoll_event event{events | EPOLLONESHOT, {}};
    event.data.u64 = id;
    const int operation = functions_.count(id) == 0 ? EPOLL_CTL_ADD : EPOLL_CTL_MOD;
    checked(epoll_ctl(epoll_.number, operation, descriptor, &event), "epoll_ctl");
    functions_[id] = function;
  }

  // Once this returns, the thread no longer uses that function.
  void disarm(uint64_t id, int descriptor) {
    const std::lock_guard lock(mutex_);
    if (functions_.erase(id) > 0) epoll_ctl(epoll_.number, EPOLL_CTL_DEL, descriptor, nullptr);
  }

  uint64_t nextId() {
    const std::lock_guard lock(mutex_);
    return ++lastId_;
  }

 private:
  WatchThread() : epoll_(checked(epoll_create1(EPOLL_CLOEXEC), "epoll_create1")) {
    std::thread thread([this] { run(); });
    pthread_setname_np(thread.native_handle(), "hawser-watch");
    thread.detach();
  }

  [[noreturn]] void run() {
    for (;;) {
      epoll_event event{};
      if (epoll_wait(epoll_.number, &event, 1, -1) != 1) continue;
      const std::lock_guard lock(mutex_);
      const auto found = functions_.find(event.data.u64);
      if (found == functions_.end()) continue;
      napi_call_threadsafe_function(found->second, nullptr, napi_tsfn_nonblocking);
    }
  }

  const Descriptor epoll_;
  std::mutex mutex_;
  std::map<uint64_t, napi_threadsafe_function> functions_;
  uint64_t lastId_ = 0;
};

// Used on the JavaScript thread only. It outlives its watcher while a call is still queued.
struct Watch {
  void update() {
    if (events == 0) {
      thread.disarm(id, descriptor->number);
    } else {
      thread.arm(id, descriptor->number, events, function);
    }
  }

  // Says whether it was open.
  bool close() {
    if (descriptor == nullptr) return false;
    if (hooked) napi_remove_env_cleanup_hook(env, hangUp, this);
    events = 0;
    thread.disarm(id, descriptor->number);
    descriptor.reset();
    return true;
  }

  // Bun and Deno do not finalize a terminated worker's handles, so its sockets would stay open and
  // its peers would wait for ever.
  static void hangUp(void* self) {
    auto& watch = *static_cast<Watch*>(self);
    shutdown(watch.descriptor->number, SHUT_RDWR);
    watch.hooked = false;
    watch.close();
  }

  napi_env env = nullptr;
  bool hooked = false;
  WatchThread& thread = WatchThread::instance();
  const uint64_t id = thread.nextId();
  std::shared_ptr<Descriptor> descriptor;
  napi_threadsafe_function function = nullptr;
  uint32_t events = 0;
};

class ThreadWatcher : public Watcher {
 public:
  ThreadWatcher(const Napi::Function& callback, std::shared_ptr<Descriptor> descriptor) {
    const Napi::Env env = callback.Env();
    watch_->env = env;
    watch_->descriptor = std::move(descriptor);
    auto* const share = new std::shared_ptr<Watch>(watch_);
    if (napi_create_threadsafe_function(
            env, callback, nullptr, Napi::String::New(env, "hawser.socket"), 0, 1, share, finalize,
            watch_.get(), onReady, &watch_->function) != napi_ok) {
      delete share;
      throw Napi::Error::New(env);
    }
    napi_unref_threadsafe_function(env, watch_->function);
    watch_->hooked = napi_add_env_cleanup_hook(env, Watch::hangUp, watch_.get()) == napi_ok;
  }

  ~ThreadWatcher() override {
    if (watch_->close()) napi_release_threadsafe_function(watch_->function, napi_tsfn_release);
  }

  void set(bool read, bool write, bool keepsAlive) override {
    if (watch_->descriptor == nullptr) return;
    watch_->events = (read ? uint32_t{EPOLLIN} : 0) | (write ? uint32_t{EPOLLOUT} : 0);
    watch_->update();
    if (keepsAlive && watch_->events != 0) {
      napi_ref_threadsafe_function(watch_->env, watch_->function);
    } else {
      napi_unref_threadsafe_function(watch_->env, watch_->function);
    }
  }

 private:
  static void onReady(napi_env env, napi_value callback, void* context, void* /*data*/) {
    auto& watch = *static_cast<Watch*>(context);
    if (env == nullptr || watch.events == 0) return;
    napi_value receiver = nullptr;
    napi_get_global(env, &receiver);
    napi_call_function(env, receiver, callback, 0, nullptr, nullptr);
    reportUncaught(env);
    // Changing an entry that epoll already has needs no memory, so this cannot fail.
    if (watch.events != 0) watch.update();
  }

  // Runs after the watcher has gone, or before that if its environment is ending.
  static void finalize(napi_env /*env*/, void* share, void* /*context*/) {
    const std::unique_ptr<std::shared_ptr<Watch>> watch(
        static_cast<std::shared_ptr<Watch>*>(share));
    (*watch)->close();
  }

  const std::shared_ptr<Watch> watch_ = std::make_shared<Watch>();
};

Napi::Value createThreadWatcher(const Call& call) {
  return toHandle(call.Env(), std::make_shared<ThreadWatcher>(toFunction(call[1]),
                                                              fromHandle<Descriptor>(call[0])));
}

Napi::Value setWatcher(const Call& call) {
  fromHandle<Watcher>(call[0])->set(toFlag(call[1]), toFlag(call[2]), toFlag(call[3]));
  return {};
}

}  // namespace

const Exports kWatchers([](Napi::Object exports) {
  define<createThreadWatcher>(exports, "createThreadWatcher");
  define<setWatcher>(exports, "setWatcher");
});

}  // namespace hawser
