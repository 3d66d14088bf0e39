// Gaudi memory belongs to the application's own Synapse runtime. We only ask that for dma-bufs.
#include <dlfcn.h>
#include <fcntl.h>

#include "binding/exports.h"
#include "posix/descriptor.h"

namespace hawser::synapse {
namespace {

using Lookup = int (*)(uint64_t address, uint64_t size, int* descriptor);

// The library stays loaded, and is neither initialised nor destroyed here.
Lookup load() {
  void* library = dlopen("libSynapse.so", RTLD_NOW | RTLD_LOCAL);
  void* symbol = library != nullptr ? dlsym(library, "hcclLookupDMABuff") : nullptr;
  if (symbol != nullptr) return reinterpret_cast<Lookup>(symbol);
  const char* reason = dlerror();
  throw Failure("SYNAPSE_NO_LIBRARY", reason != nullptr ? reason : "libSynapse.so did not load");
}

Napi::Value synapseDmaBuf(const Call& call) {
  static const Lookup lookup = load();
  int descriptor = -1;
  const int status = lookup(toAddress(call[0]), toSize(call[1]), &descriptor);
  if (descriptor < 0) {
    throw Failure("SYNAPSE_NO_DMABUF", "hcclLookupDMABuff: status " + std::to_string(status));
  }
  // It is looked up, not made for us, so it is not ours to close.
  const int own = checked(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "fcntl");
  return toHandle(call.Env(), std::make_shared<Descriptor>(own));
}

const Exports kSynapse([](Napi::Object exports) {
  define<synapseDmaBuf>(exports, "synapseDmaBuf");
});

}  // namespace
}  // namespace hawser::synapse
