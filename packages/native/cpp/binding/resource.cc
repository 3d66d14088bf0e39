#include "binding/resource.h"

#include <algorithm>
#include <utility>

#include "binding/exports.h"

namespace hawser {
namespace {

constexpr napi_type_tag kHandleTag{0x6c1f0b7e53d94a21, 0x9e48a7c2d0135bf6};
constexpr napi_type_tag kWindowTag{0x2b90e6d14f7c4c08, 0xb35d81fa6e27c944};

using Holder = std::shared_ptr<Resource>;

bool isTagged(napi_env env, napi_value object, const napi_type_tag& tag) {
  bool tagged = false;
  napi_check_object_type_tag(env, object, &tag, &tagged);
  return tagged;
}

template <typename Owned>
void destroy(napi_env /*env*/, void* owned, void* /*hint*/) {
  delete static_cast<Owned*>(owned);
}

Napi::Value release(const Call& call) {
  resourceOf(call[0]).reset();
  return {};
}

// Of a handle's memory, or of a view.
Napi::Value addressOf(const Call& call) {
  const uint64_t address = call[0].IsExternal()
                               ? fromHandle<Memory>(call[0])->address
                               : reinterpret_cast<uintptr_t>(toBytes(call[0]).data);
  return Napi::BigInt::New(call.Env(), address);
}

// Takes the caller's word for it.
Napi::Value wrapHostMemory(const Call& call) {
  const auto memory = std::make_shared<Memory>();
  memory->data = toPointer<uint8_t>(call[0]);
  memory->address = toAddress(call[0]);
  memory->size = toSize(call[1]);
  return toHandle(call.Env(), memory);
}

// The buffer keeps the memory mapped until it is detached or collected.
Napi::Value openWindow(const Call& call) {
  const auto memory = fromHandle<Memory>(call[0]);
  const size_t offset = toSize(call[1]);
  const size_t length = toSize(call[2]);
  require(memory->data != nullptr, "host memory");
  requireInside(offset, length, memory->size);
  const auto buffer = Napi::ArrayBuffer::New(
      call.Env(), memory->data + offset, length,
      [](Napi::Env /*env*/, void* /*data*/, Holder* holder) { delete holder; }, new Holder(memory));
  buffer.TypeTag(&kWindowTag);
  using Origin = std::weak_ptr<Memory>;
  auto* origin = new Origin(memory);
  if (napi_wrap(call.Env(), buffer, origin, destroy<Origin>, nullptr, nullptr) != napi_ok) {
    delete origin;
  }
  return buffer;
}

Napi::Value closeWindow(const Call& call) {
  require(call[0].IsArrayBuffer() && isTagged(call.Env(), call[0], kWindowTag), "a window");
  call[0].As<Napi::ArrayBuffer>().Detach();
  return {};
}

// It takes back only what it has added, since V8 aborts if its count falls below zero.
Napi::Value setBallast(const Call& call) {
  constexpr size_t kMost = size_t{1} << 48U;
  thread_local int64_t ballast = 0;
  const auto wanted = static_cast<int64_t>(std::min(toSize(call[0]), kMost));
  Napi::MemoryManagement::AdjustExternalMemory(call.Env(), wanted - std::exchange(ballast, wanted));
  return {};
}

}  // namespace

Napi::Value toHandle(Napi::Env env, std::shared_ptr<Resource> resource) {
  const auto handle = Napi::External<Holder>::New(
      env, new Holder(std::move(resource)), [](Napi::Env /*env*/, Holder* held) { delete held; });
  handle.TypeTag(&kHandleTag);
  return handle;
}

std::shared_ptr<Resource>& resourceOf(const Napi::Value& handle) {
  require(handle.IsExternal() && isTagged(handle.Env(), handle, kHandleTag), "a handle");
  return *handle.As<Napi::External<Holder>>().Data();
}

std::shared_ptr<Memory> memoryBehind(Napi::Env env, const Bytes& view) {
  void* origin = nullptr;
  if (!isTagged(env, view.buffer, kWindowTag) ||
      napi_unwrap(env, view.buffer, &origin) != napi_ok) {
    return nullptr;
  }
  return static_cast<std::weak_ptr<Memory>*>(origin)->lock();
}

const Exports kResources([](Napi::Object exports) {
  define<release>(exports, "release");
  define<addressOf>(exports, "addressOf");
  define<wrapHostMemory>(exports, "wrapHostMemory");
  define<openWindow>(exports, "openWindow");
  define<closeWindow>(exports, "closeWindow");
  define<setBallast>(exports, "setBallast");
});

}  // namespace hawser
