#include "binding/exports.h"

#include <new>

namespace hawser {
namespace {

const Exports* newest = nullptr;

}  // namespace

Exports::Exports(Definer definer) noexcept : definer_(definer), next_(newest) { newest = this; }

void Exports::defineAll(Napi::Object exports) {
  for (const Exports* each = newest; each != nullptr; each = each->next_) each->definer_(exports);
}

Napi::Error toError(Napi::Env env, const std::exception& exception) {
  Napi::Error error = Napi::Error::New(env, exception.what());
  if (const auto* failure = dynamic_cast<const Failure*>(&exception)) {
    error.Set("code", failure->code);
  } else if (const auto* system = dynamic_cast<const std::system_error*>(&exception)) {
    error.Set("errno", Napi::Number::New(env, -system->code().value()));
  } else if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr) {
    error.Set("code", "ENOMEM");
  }
  return error;
}

}  // namespace hawser
