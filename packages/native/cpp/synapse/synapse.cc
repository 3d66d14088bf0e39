// Gaudi memory belongs to the application's own Synapse runtime. We only export a device's pool of
// HBM as a dma-buf, by the calls that HCL makes for that. hcclLookupDMABuff cannot serve: it does
// not say where in its dma-buf an address lies, and it crashes until HCL has made one.
#include <fcntl.h>

#include "binding/exports.h"
#include "posix/descriptor.h"
#include "posix/shared_library.h"
#include "synapse/prototypes.h"

namespace hawser::synapse {
namespace {

struct Gaudi {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HAWSER_GAUDI_MEMBER(library, symbol, parameters) int(*symbol) parameters = nullptr;
  HAWSER_GAUDI_FUNCTIONS(HAWSER_GAUDI_MEMBER)
#undef HAWSER_GAUDI_MEMBER
};

// The libraries are neither initialised nor destroyed here.
Gaudi load() {
  constexpr const char* kMissing = "SYNAPSE_NO_LIBRARY";
  const SharedLibrary synapse(kMissing, {"libSynapse.so"});
  Gaudi loaded;
  // What libSynapse links is searched with it, wherever that is installed.
#define HAWSER_GAUDI_LOAD(library, symbol, parameters) \
  if (!synapse.find(loaded.symbol, #symbol))           \
    SharedLibrary(kMissing, {library}).need(loaded.symbol, #symbol);
  HAWSER_GAUDI_FUNCTIONS(HAWSER_GAUDI_LOAD)
#undef HAWSER_GAUDI_LOAD
  return loaded;
}

void expect(bool succeeded, const char* call) {
  if (!succeeded) throw Failure("SYNAPSE_FAILED", std::string(call) + " failed");
}

Napi::Value synapseExportPool(const Call& call) {
  static const Gaudi gaudi = load();
  DeviceInfo info{};
  expect(gaudi.synDeviceGetInfoV2(static_cast<uint32_t>(toSize(call[0])), &info) == 0,
         "synDeviceGetInfoV2");
  const auto device = static_cast<int>(info.descriptor);
  void* scal = nullptr;
  void* hbm = nullptr;
  PoolInfo pool{};
  expect(gaudi.scal_get_handle_from_fd(device, &scal) == 0, "scal_get_handle_from_fd");
  expect(gaudi.scal_get_pool_handle_by_name(scal, "global_hbm", &hbm) == 0,
         "scal_get_pool_handle_by_name");
  expect(gaudi.scal_pool_get_infoV2(hbm, &pool) == 0, "scal_pool_get_infoV2");
  const int number = gaudi.hlthunk_device_mapped_memory_export_dmabuf_fd(
      device, pool.mappingStart, pool.size, pool.start - pool.mappingStart, O_RDWR | O_CLOEXEC);
  expect(number >= 0, "hlthunk_device_mapped_memory_export_dmabuf_fd");
  auto exported = Napi::Object::New(call.Env());
  exported.Set("descriptor", toHandle(call.Env(), std::make_shared<Descriptor>(number)));
  exported.Set("address", Napi::BigInt::New(call.Env(), pool.start));
  exported.Set("byteLength", static_cast<double>(pool.size));
  return exported;
}

const Exports kSynapse([](Napi::Object exports) {
  define<synapseExportPool>(exports, "synapseExportPool");
});

}  // namespace
}  // namespace hawser::synapse
