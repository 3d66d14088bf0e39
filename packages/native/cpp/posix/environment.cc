// The environment that libraries read. In a worker, process.env is only a copy of it.
#include <cstdlib>
#include <string>

#include "binding/exports.h"

namespace hawser {
namespace {

Napi::Value getVariable(const Call& call) {
  const char* value = std::getenv(call[0].As<Napi::String>().Utf8Value().c_str());
  return value != nullptr ? Napi::String::New(call.Env(), value) : call.Env().Undefined();
}

Napi::Value setVariable(const Call& call) {
  const std::string name = call[0].As<Napi::String>();
  if (call[1].IsUndefined()) {
    checked(unsetenv(name.c_str()), "unsetenv");
  } else {
    checked(setenv(name.c_str(), call[1].As<Napi::String>().Utf8Value().c_str(), 1), "setenv");
  }
  return {};
}

const Exports kEnvironment([](Napi::Object exports) {
  define<getVariable>(exports, "getVariable");
  define<setVariable>(exports, "setVariable");
});

}  // namespace
}  // namespace hawser
