// Node's watcher. Its own event loop watches the descriptor, so no other thread has to wake.
#include "binding/watcher.h"

#include <cstddef>
#include <vector>

#include "binding/exports.h"
#include "posix/descriptor.h"
#include "uv/prototypes.h"

HAWSER_UV_FUNCTIONS(HAWSER_UV_DECLARE)
HAWSER_UV_DECLARE(size_t, uv_handle_size, (int))

namespace hawser {
namespace {

// Owns itself, because libuv needs the handle's memory until a turn after it is closed.
class Poll {
 public:
  Poll(const Napi::Function& callback, std::shared_ptr<Descriptor> descriptor, Poll** owner)
      : env_(callback.Env()),
        storage_(uv_handle_size(uv::kPollHandle) / sizeof(std::max_align_t) + 1),
        descriptor_(std::move(descriptor)),
        callback_(Napi::Persistent(callback)),
        context_(env_, "hawser.socket"),
        owner_(owner) {
    uv_loop_s* loop = nullptr;
    napi_get_uv_event_loop(env_, &loop);
    const int status = uv_poll_init(loop, poll(), descriptor_->number);
    if (status < 0) throw std::system_error(-status, std::generic_category(), "uv_poll_init");
    uv_handle_set_data(handle(), this);
    napi_add_async_cleanup_hook(
        env_,
        [](napi_async_cleanup_hook_handle /*hook*/, void* self) {
          static_cast<Poll*>(self)->close();
        },
        this, &hook_);
  }

  void set(int events, bool keepsAlive) {
    uv_poll_start(poll(), events, onReady);
    (keepsAlive ? uv_ref : uv_unref)(handle());
  }

  void close() {
    if (owner_ == nullptr) return;
    *owner_ = nullptr;
    owner_ = nullptr;
    uv_close(handle(), [](uv_handle_s* closed) {
      auto* self = static_cast<Poll*>(uv_handle_get_data(closed));
      auto* const hook = self->hook_;
      delete self;
      napi_remove_async_cleanup_hook(hook);
    });
    descriptor_.reset();
  }

 private:
  static void onReady(uv_poll_s* ready, int /*status*/, int /*events*/) {
    auto* self = static_cast<Poll*>(uv_handle_get_data(reinterpret_cast<uv_handle_s*>(ready)));
    napi_env env = self->env_;
    napi_handle_scope scope = nullptr;
    if (napi_open_handle_scope(env, &scope) != napi_ok) return;
    napi_value receiver = nullptr;
    napi_value callback = nullptr;
    napi_get_global(env, &receiver);
    napi_get_reference_value(env, self->callback_, &callback);
    napi_make_callback(env, self->context_, receiver, callback, 0, nullptr, nullptr);
    reportUncaught(env);
    napi_close_handle_scope(env, scope);
  }

  uv_poll_s* poll() { return reinterpret_cast<uv_poll_s*>(storage_.data()); }
  uv_handle_s* handle() { return reinterpret_cast<uv_handle_s*>(storage_.data()); }

  Napi::Env env_;
  std::vector<std::max_align_t> storage_;
  std::shared_ptr<Descriptor> descriptor_;
  Napi::FunctionReference callback_;
  Napi::AsyncContext context_;
  Poll** owner_;
  napi_async_cleanup_hook_handle hook_ = nullptr;
};

struct LoopWatcher : Watcher {
  ~LoopWatcher() override {
    if (poll != nullptr) poll->close();
  }
  void set(bool read, bool write, bool keepsAlive) override {
    const int events = (read ? uv::kReadable : 0) | (write ? uv::kWritable : 0);
    if (poll != nullptr) poll->set(events, keepsAlive);
  }
  Poll* poll = nullptr;
};

Napi::Value createWatcher(const Call& call) {
  const auto watcher = std::make_shared<LoopWatcher>();
  watcher->poll = new Poll(toFunction(call[1]), fromHandle<Descriptor>(call[0]), &watcher->poll);
  return toHandle(call.Env(), watcher);
}

}  // namespace

const Exports kLoopWatchers([](Napi::Object exports) {
  define<createWatcher>(exports, "createWatcher");
});

}  // namespace hawser
