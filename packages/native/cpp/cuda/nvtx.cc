// Named ranges for profilers. The library is the toolkit's, and is loaded only when asked for.
#include "binding/arguments.h"
#include "binding/exports.h"
#include "posix/shared_library.h"

namespace hawser::cuda {
namespace {

struct Nvtx {
  uint64_t (*start)(const char*);
  void (*end)(uint64_t);
};

Nvtx loadNvtx() {
  const SharedLibrary library("ENOENT", {"libnvtx3interop.so.1", "libnvToolsExt.so.1"});
  Nvtx loaded{};
  library.need(loaded.start, "nvtxRangeStartA");
  library.need(loaded.end, "nvtxRangeEnd");
  return loaded;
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
