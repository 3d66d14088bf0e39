// This process's GPU memory: ours, and other libraries'.
#include "cuda/memory.h"

#include <map>
#include <mutex>

#include "binding/exports.h"
#include "cuda/stream.h"

namespace hawser::cuda {

Pinned::Pinned(std::shared_ptr<Device> on, size_t length) : GpuMemory(std::move(on)) {
  const Current current(device->context);
  void* pointer = nullptr;
  HAWSER_CU(cuMemHostAlloc, &pointer, length, kHostPortable | kHostDeviceMap);
  data = static_cast<uint8_t*>(pointer);
  address = reinterpret_cast<uintptr_t>(pointer);
  size = length;
}

Pinned::~Pinned() {
  const Current current(device->context);
  driver().cuMemFreeHost(data);
}

namespace {

// The driver refuses a handle that its own process made, so peers in one process, workers included,
// find the allocation itself by its id. This state spans environments.
struct Registry {
  std::mutex mutex;
  size_t lastId = 0;
  std::map<size_t, std::weak_ptr<GpuMemory>> byId;
};

// Never destroyed: workers can outlive static destructors.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

struct Local : GpuMemory {
  using GpuMemory::GpuMemory;
  ~Local() override {
    const std::lock_guard lock(registry().mutex);
    registry().byId.erase(id);
  }
  size_t id = 0;
};

struct Owned : Local {
  Owned(std::shared_ptr<Device> on, size_t length) : Local(std::move(on)) {
    const Current current(device->context);
    Pointer pointer = 0;
    HAWSER_CU(cuMemAlloc_v2, &pointer, length);
    address = pointer;
    size = length;
  }
  ~Owned() override {
    const Current current(device->context);
    driver().cuMemFree_v2(address);
  }
};

Napi::Value allocate(const Call& call) {
  const auto memory = std::make_shared<Owned>(fromHandle<Device>(call[0]), toSize(call[1]));
  const Stream stream(memory->device);
  const Current current(memory->device->context);
  HAWSER_CU(cuMemsetD8Async, memory->address, 0, memory->size, stream.stream);
  HAWSER_CU(cuStreamSynchronize, stream.stream);
  return toHandle(call.Env(), memory);
}

Napi::Value allocatePinned(const Call& call) {
  return toHandle(call.Env(),
                  std::make_shared<Pinned>(fromHandle<Device>(call[0]), toSize(call[1])));
}

// Needs no context. For an address that the driver does not know, all stay zero.
Napi::Value describe(const Call& call) {
  unsigned type = 0;
  unsigned managed = 0;
  unsigned ipc = 0;
  int ordinal = 0;
  uint64_t bufferId = 0;
  CUmemPoolHandle_st* pool = nullptr;
  std::array attributes{kPointerMemoryType,    kPointerIsManaged, kPointerIsIpcCapable,
                        kPointerDeviceOrdinal, kPointerBufferId,  kPointerPool};
  std::array<void*, attributes.size()> values{&type,    &managed,  &ipc,
                                              &ordinal, &bufferId, static_cast<void*>(&pool)};
  HAWSER_CU(cuPointerGetAttributes, attributes.size(), attributes.data(), values.data(),
            toAddress(call[0]));
  if (type != kMemoryTypeDevice && managed == 0) return {};
  auto facts = Napi::Object::New(call.Env());
  facts["ordinal"] = ordinal;
  facts["bufferId"] = Napi::BigInt::New(call.Env(), bufferId);
  facts["managed"] = managed != 0;
  facts["ipc"] = ipc != 0;
  facts["pooled"] = pool != nullptr;
  return facts;
}

Napi::Value rangeOf(const Call& call) {
  const Current current(fromHandle<Device>(call[0])->context);
  Pointer base = 0;
  size_t size = 0;
  HAWSER_CU(cuMemGetAddressRange_v2, &base, &size, toAddress(call[1]));
  auto range = Napi::Object::New(call.Env());
  range["base"] = Napi::BigInt::New(call.Env(), uint64_t{base});
  range["size"] = static_cast<double>(size);
  return range;
}

Napi::Value borrow(const Call& call) {
  const auto memory = std::make_shared<Local>(fromHandle<Device>(call[0]));
  memory->address = toAddress(call[1]);
  memory->size = toSize(call[2]);
  return toHandle(call.Env(), memory);
}

Napi::Value sizeOf(const Call& call) {
  return Napi::Number::New(call.Env(), static_cast<double>(fromHandle<GpuMemory>(call[0])->size));
}

Napi::Value enrol(const Call& call) {
  const auto memory = fromHandle<Local>(call[0]);
  const std::lock_guard lock(registry().mutex);
  if (memory->id == 0) memory->id = ++registry().lastId;
  registry().byId[memory->id] = memory;
  return Napi::Number::New(call.Env(), static_cast<double>(memory->id));
}

Napi::Value find(const Call& call) {
  std::shared_ptr<GpuMemory> memory;
  {
    const std::lock_guard lock(registry().mutex);
    const auto found = registry().byId.find(toSize(call[0]));
    if (found != registry().byId.end()) memory = found->second.lock();
  }
  require(memory != nullptr, "the id of live memory");
  return toHandle(call.Env(), memory);
}

const Exports kMemory([](Napi::Object exports) {
  define<allocate>(exports, "cudaAllocate");
  define<allocatePinned>(exports, "cudaAllocatePinned");
  define<describe>(exports, "cudaDescribe");
  define<rangeOf>(exports, "cudaRangeOf");
  define<borrow>(exports, "cudaBorrow");
  define<sizeOf>(exports, "cudaSizeOf");
  define<enrol>(exports, "cudaEnrol");
  define<find>(exports, "cudaFind");
});

}  // namespace
}  // namespace hawser::cuda
