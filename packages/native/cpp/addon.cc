#include <napi.h>

#include "binding/exports.h"

namespace {

Napi::Object initialize(Napi::Env /*env*/, Napi::Object exports) {
  hawser::exportResources(exports);
  hawser::exportSegments(exports);
  hawser::exportSockets(exports);
  hawser::exportWatchers(exports);
  hawser::exportCopies(exports);
  hawser::exportCuda(exports);
  return exports;
}

}  // namespace

NODE_API_MODULE(hawser, initialize)
