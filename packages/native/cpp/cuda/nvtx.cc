// Named ranges for profilers. The library is the toolkit's, and is loaded only when asked for.
#include <dlfcn.h>

#include "binding/arguments.h"
#include "binding/exports.h"

namespace hawser::cuda {
namespace {

struct Nvtx {
  uint64_t (*start)(const char*);
  void (*end)(uint64_t);
};

Nvtx loadNvtx() {
  for (const char* name : {"libnvtx3interop.so.1", "libnvToolsExt.so.1"}) {
    void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) continue;
    const Nvtx found{reinterpret_cast<decltype(Nvtx::start)>(dlsym(library, "nvtxRangeStartA")),
                     reinterpret_cast<decltype(Nvtx::end)>(dlsym(library, "nvtxRangeEnd"))};
    if (found.start != nullptr && found.end != nullptr) return found;
  }
  throw Failure("ENOENT", "neither libnvtx3interop.so.1 nor libnvToolsExt.so.1 loads");
}

const Nvtx& nvtx() {
  static const Nvtx loaded = loadNvtx();
  return loaded;
}

Napi::Value startRange(const Call& call) {
  const std::string name = call[0].As<Napi::String>();
  return Napi::BigInt::New(call.Env(), nvtx().start(name.c_str()));
}

Napi::Value endRange(const Call& call) {
  nvtx().end(toAddress(call[0]));
  return {};
}

const Exports kNvtx([](Napi::Object exports) {
  define<startRange>(exports, "nvtxStart");
  define<endRange>(exports, "nvtxEnd");
});

}  // namespace
}  // namespace hawser::cuda
