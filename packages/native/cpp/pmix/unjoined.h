#pragma once

#include <napi.h>

#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "binding/deferred.h"
#include "binding/exports.h"

namespace hawser::pmix {

// Runs a call that waits for other processes, on a thread that nobody joins. Node joins its pool's
// threads at exit, so a call there would keep a process that has quit alive.
class Unjoined {
 public:
  // Resolves with the text that the task gives.
  static Napi::Promise run(Napi::Env env, std::function<std::string()> task) {
    const auto self = std::make_shared<Unjoined>(env);
    const auto settle = Napi::Function::New(
        env, [self](const Napi::CallbackInfo& call) { self->settle(call.Env()); });
    self->wake_ = Napi::ThreadSafeFunction::New(env, settle, "hawser", 0, 1, [self](Napi::Env) {
      const std::lock_guard lock(self->mutex_);
      self->abandoned_ = true;
    });
    try {
      std::thread([self, task = std::move(task)] { self->execute(task); }).detach();
    } catch (const std::exception&) {
      self->wake_.Release();
      throw;
    }
    return self->deferred_.promise();
  }

  explicit Unjoined(Napi::Env env) : deferred_(env) {}

 private:
  void execute(const std::function<std::string()>& task) {
    try {
      answer_ = task();
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
    const std::lock_guard lock(mutex_);
    if (!abandoned_ && wake_.NonBlockingCall() == napi_ok) wake_.Release();
  }

  void settle(Napi::Env env) {
    try {
      if (failure_) std::rethrow_exception(failure_);
    } catch (const std::exception& exception) {
      deferred_.reject(toError(env, exception).Value());
      return;
    }
    deferred_.resolve(Napi::String::New(env, answer_));
  }

  Deferred deferred_;
  Napi::ThreadSafeFunction wake_;
  std::string answer_;
  std::exception_ptr failure_;
  std::mutex mutex_;
  // The environment has ended, and `wake_` with it.
  bool abandoned_ = false;
};

}  // namespace hawser::pmix
