#pragma once

#include <napi.h>

#include <exception>

#include "binding/failure.h"

namespace hawser {

using Call = Napi::CallbackInfo;

// Any C++ exception as a JavaScript error, with a `code` or an `errno` where it has one.
Napi::Error toError(Napi::Env env, const std::exception& exception);

template <Napi::Value (*function)(const Call&)>
Napi::Value guarded(const Call& call) {
  try {
    return function(call);
  } catch (const Napi::Error&) {
    throw;
  } catch (const std::exception& exception) {
    throw toError(call.Env(), exception);
  }
}

template <Napi::Value (*function)(const Call&)>
void define(Napi::Object exports, const char* name) {
  exports.Set(name, Napi::Function::New<guarded<function>>(exports.Env(), name));
}

// A file that has functions for JavaScript holds one of these, and so joins the addon.
class Exports {
 public:
  using Definer = void (*)(Napi::Object);
  explicit Exports(Definer definer) noexcept;
  static void defineAll(Napi::Object exports);

 private:
  Definer definer_;
  const Exports* next_;
};

}  // namespace hawser
