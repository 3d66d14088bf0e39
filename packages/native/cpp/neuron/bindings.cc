#include <sys/random.h>

#include <array>

#include "binding/background.h"
#include "binding/exports.h"
#include "copy/plan.h"
#include "neuron/tensor.h"
#include "posix/descriptor.h"

namespace hawser::neuron {
namespace {

bool claimed = false;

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

Napi::Value neuronDmaBuf(const Call& call) {
  const auto tensor = fromHandle<Tensor>(call[0]);
  // The first version of the call takes only the start of an allocation.
  const Tensor& whole = tensor->whole();
  int descriptor = -1;
  uint64_t offset = 0;
  if (runtime().nrt_get_dmabuf_fd_v2 != nullptr) {
    HAWSER_NRT(nrt_get_dmabuf_fd_v2, whole.address, whole.size, &descriptor, &offset);
  } else if (runtime().nrt_get_dmabuf_fd != nullptr) {
    HAWSER_NRT(nrt_get_dmabuf_fd, whole.address, whole.size, &descriptor);
  } else {
    throw Failure("NRT_NO_DMABUF", "this runtime has no nrt_get_dmabuf_fd");
  }
  auto dmaBuf = Napi::Object::New(call.Env());
  dmaBuf.Set("descriptor", toHandle(call.Env(), std::make_shared<Descriptor>(descriptor)));
  dmaBuf.Set("offset", static_cast<double>(offset + tensor->address - whole.address));
  return dmaBuf;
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
  define<neuronCores>(exports, "neuronCores");
  define<neuronClaim>(exports, "neuronClaim");
  define<neuronAllocate>(exports, "neuronAllocate");
  define<neuronSlice>(exports, "neuronSlice");
  define<neuronCoreOf>(exports, "neuronCoreOf");
  define<neuronCopy>(exports, "neuronCopy");
  define<neuronDmaBuf>(exports, "neuronDmaBuf");
  define<neuronNearestNic>(exports, "neuronNearestNic");
  define<neuronProcessSecret>(exports, "neuronProcessSecret");
});

}  // namespace
}  // namespace hawser::neuron
