#include <napi.h>

#include "binding/arguments.h"
#include "binding/exports.h"

namespace {

bool movesSmallViews(Napi::Env env) {
  const auto view =
      env.Global().Get("Uint8Array").As<Napi::Function>().New({Napi::Number::New(env, 8)});
  const uint8_t* const first = hawser::toBytes(view).data;
  return first != hawser::toBytes(view).data;
}

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  if (movesSmallViews(env)) hawser::firstAddressIsStale = true;
  hawser::Exports::defineAll(exports);
  return exports;
}

}  // namespace

NODE_API_MODULE(hawser, initialize)
