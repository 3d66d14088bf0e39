#include <napi.h>

#include "binding/exports.h"

namespace {

Napi::Object initialize(Napi::Env /*env*/, Napi::Object exports) {
  hawser::Exports::defineAll(exports);
  return exports;
}

}  // namespace

NODE_API_MODULE(hawser, initialize)
