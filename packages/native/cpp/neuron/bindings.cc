#include <sys/random.h>

#include <array>

#include "binding/background.h"
#include "binding/exports.h"
#include "copy/plan.h"
#include "neuron/tensor.h"

namespace hawser::neuron {
namespace {

bool claimed = false;

Napi::Value neuronLoad(const Call& /*call*/) {
  runtime();
  return {};
}

Napi::Value neuronCores(const Call& call) {
  const std::lock_guard lock(turn());
  uint32_t total = 0;
  uint32_t visible = 0;
  HAWSER_NRT(nrt_get_total_vnc_count, &total);
  HAWSER_NRT(nrt_get_visible_vnc_count, &visible);
  auto cores = Napi::Object::New(call.Env());
  cores.Set("total", total);
  cores.Set("visible", visible);
  cores.Set("claimed", claimed);
  return cores;
}

Napi::Value neuronClaim(const Call& /*call*/) {
  const std::lock_guard lock(turn());
  if (!claimed) HAWSER_NRT(nrt_init, kNoFramework, "", "");
  claimed = true;
  return {};
}

Napi::Value neuronAllocate(const Call& call) {
  return toHandle(call.Env(), Tensor::allocate(static_cast<int>(toSize(call[0])), toSize(call[1])));
}

Napi::Value neuronSlice(const Call& call) {
  return toHandle(call.Env(), Tensor::slice(toAddress(call[0]), toSize(call[1])));
}

Napi::Value neuronCoreOf(const Call& call) {
  return Napi::Number::New(call.Env(), fromHandle<Tensor>(call[0])->core);
}

Napi::Value neuronCopy(const Call& call) {
  const auto target = fromHandle<Memory>(call[0]);
  const auto source = fromHandle<Memory>(call[1]);
  return Background::run(call.Env(),
                         [target, source, plan = Plan(call, 2, target->size, source->size)] {
                           for (size_t i = 0; i < plan.count; i++) {
                             copy(*target, plan.start(plan.target, i), *source,
                                  plan.start(plan.source, i), plan.pieceBytes);
                           }
                         });
}

Napi::Value neuronNearestNic(const Call& call) {
  const auto tensor = fromHandle<Tensor>(call[0]);
  const auto find = runtime().nrt_get_attached_efa_bdf;
  const std::lock_guard lock(turn());
  std::array<char, 32> text{};
  size_t length = text.size() - 1;
  const void* address = runtime().nrt_tensor_get_va(tensor->tensor);
  if (find == nullptr || find(address, text.data(), &length) != kSuccess) return {};
  return Napi::String::New(call.Env(), text.data());
}

Napi::Value neuronProcessSecret(const Call& call) {
  static const auto secret = [] {
    std::array<uint8_t, 16> bytes{};
    checked(getrandom(bytes.data(), bytes.size(), 0), "getrandom");
    return bytes;
  }();
  return Napi::Buffer<uint8_t>::Copy(call.Env(), secret.data(), secret.size());
}

const Exports kNeuron([](Napi::Object exports) {
  define<neuronLoad>(exports, "neuronLoad");
  define<neuronCores>(exports, "neuronCores");
  define<neuronClaim>(exports, "neuronClaim");
  define<neuronAllocate>(exports, "neuronAllocate");
  define<neuronSlice>(exports, "neuronSlice");
  define<neuronCoreOf>(exports, "neuronCoreOf");
  define<neuronCopy>(exports, "neuronCopy");
  define<neuronNearestNic>(exports, "neuronNearestNic");
  define<neuronProcessSecret>(exports, "neuronProcessSecret");
});

}  // namespace
}  // namespace hawser::neuron
