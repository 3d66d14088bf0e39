#include "neuron/tensor.h"

#include <algorithm>
#include <map>
#include <vector>

namespace hawser::neuron {
namespace {

// Another thread waits no longer than this takes for its turn at the runtime.
constexpr size_t kStepBytes = size_t{1} << 20;

// By address. Never destroyed, since a worker may outlive the statics.
auto& allocations() {
  static auto* const all = new std::map<uintptr_t, std::weak_ptr<Tensor>>;
  return *all;
}

}  // namespace

Tensor::~Tensor() {
  const std::lock_guard lock(turn());
  if (!parent) allocations().erase(address);
  if (tensor != nullptr) runtime().nrt_tensor_free(&tensor);
}

std::shared_ptr<Tensor> Tensor::allocate(int core, size_t size) {
  const std::lock_guard lock(turn());
  auto made = std::make_shared<Tensor>();
  made->core = core;
  made->size = size;
  HAWSER_NRT(nrt_tensor_allocate, kOnDevice, core, size, "hawser", &made->tensor);
  HAWSER_NRT(nrt_tensor_memset, made->tensor, 0, 0, size);
  made->address = reinterpret_cast<uintptr_t>(runtime().nrt_tensor_get_va(made->tensor));
  if (made->address == 0) throw Failure("NRT_NO_ADDRESS", "nrt_tensor_get_va gave no address");
  allocations()[made->address] = made;
  return made;
}

std::shared_ptr<Tensor> Tensor::slice(uintptr_t address, size_t size) {
  const std::lock_guard lock(turn());
  const auto after = allocations().upper_bound(address);
  const auto parent = after == allocations().begin() ? nullptr : std::prev(after)->second.lock();
  if (!parent || address - parent->address >= parent->size) {
    throw Failure("NRT_UNKNOWN_ADDRESS", "no tensor of ours holds that address");
  }
  const size_t offset = address - parent->address;
  requireInside(offset, size, parent->size);
  auto made = std::make_shared<Tensor>();
  made->parent = parent;
  made->core = parent->core;
  made->address = address;
  made->size = size;
  HAWSER_NRT(nrt_tensor_allocate_slice, parent->tensor, offset, size, "hawser", &made->tensor);
  return made;
}

void copy(Memory& target, size_t targetOffset, Memory& source, size_t sourceOffset, size_t size) {
  requireInside(targetOffset, size, target.size);
  requireInside(sourceOffset, size, source.size);
  auto* const to = dynamic_cast<Tensor*>(&target);
  auto* const from = dynamic_cast<Tensor*>(&source);
  std::vector<uint8_t> between;
  for (size_t done = 0; done < size; done += kStepBytes) {
    const size_t step = std::min(kStepBytes, size - done);
    const size_t at = targetOffset + done;
    const size_t start = sourceOffset + done;
    if (to == nullptr || from == nullptr) {
      require(to != from && (to == nullptr ? target : source).data != nullptr,
              "a tensor and host memory");
      if (to == nullptr) {
        HAWSER_NRT(nrt_tensor_read, from->tensor, target.data + at, start, step);
      } else {
        HAWSER_NRT(nrt_tensor_write, to->tensor, source.data + start, at, step);
      }
    } else if (to->core == from->core) {
      HAWSER_NRT(nrt_tensor_copy, from->tensor, start, to->tensor, at, step);
    } else {
      between.resize(step);
      HAWSER_NRT(nrt_tensor_read, from->tensor, between.data(), start, step);
      HAWSER_NRT(nrt_tensor_write, to->tensor, between.data(), at, step);
    }
  }
}

}  // namespace hawser::neuron
