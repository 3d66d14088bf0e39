#pragma once

#include <napi.h>

#include <exception>
#include <functional>
#include <utility>

#include "binding/deferred.h"
#include "binding/exports.h"

namespace hawser {

// Runs a task on libuv's pool. Node waits for it before an environment ends, and whatever the task
// captured is dropped on the JavaScript thread.
class Background : public Napi::AsyncWorker {
 public:
  static Napi::Promise run(Napi::Env env, std::function<void()> task) {
    auto* worker = new Background(env, std::move(task));
    const Napi::Promise promise = worker->deferred_.promise();
    worker->Queue();
    return promise;
  }

 private:
  Background(Napi::Env env, std::function<void()> task)
      : AsyncWorker(env, "hawser"), deferred_(env), task_(std::move(task)) {}

  void Execute() override {
    try {
      task_();
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
  }

  void OnOK() override {
    task_ = nullptr;
    try {
      if (failure_) std::rethrow_exception(failure_);
    } catch (const std::exception& exception) {
      deferred_.reject(toError(Env(), exception).Value());
      return;
    }
    deferred_.resolve(Env().Undefined());
  }

  Deferred deferred_;
  std::function<void()> task_;
  std::exception_ptr failure_;
};

}  // namespace hawser
