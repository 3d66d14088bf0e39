#pragma once

#include <napi.h>

#include <optional>

namespace hawser {

// A promise that the addon settles later, on the JavaScript thread.
//
// Once Deno 2.8 has settled one of Node-API's promises, it loses every timer that is set just after
// an awaited one, Hawser's timeouts included. So on Deno the promise is made by JavaScript.
class Deferred {
 public:
  explicit Deferred(Napi::Env env) {
    if (env.Global().Has("Deno")) {
      const auto type = env.Global().Get("Promise").As<Napi::Object>();
      const Napi::Value make = type.Get("withResolvers");
      if (make.IsFunction()) {
        resolvers_ = Napi::Persistent(make.As<Napi::Function>().Call(type, {}).As<Napi::Object>());
        // Any thread may destroy this, so only settling lets go of the reference.
        resolvers_.SuppressDestruct();
        return;
      }
    }
    native_.emplace(env);
  }

  [[nodiscard]] Napi::Promise promise() const {
    return native_ ? native_->Promise() : resolvers_.Get("promise").As<Napi::Promise>();
  }

  void resolve(Napi::Value value) {
    return native_ ? native_->Resolve(value) : call("resolve", value);
  }

  void reject(Napi::Value error) {
    return native_ ? native_->Reject(error) : call("reject", error);
  }

 private:
  void call(const char* name, Napi::Value argument) {
    const auto settle = resolvers_.Get(name).As<Napi::Function>();
    resolvers_.Reset();
    settle.Call({argument});
  }

  std::optional<Napi::Promise::Deferred> native_;
  Napi::ObjectReference resolvers_;
};

}  // namespace hawser
