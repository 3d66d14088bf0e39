#pragma once

#include <memory>
#include <string>

#include "binding/resource.h"
#include "neuron/runtime.h"

namespace hawser::neuron {

// Memory on a NeuronCore: an allocation, or a slice that keeps its allocation.
struct Tensor : Memory {
  ~Tensor() override;

  // Zeroed.
  static std::shared_ptr<Tensor> allocate(int core, size_t size);
  // A slice of whichever allocation holds that range, made by any thread of this process.
  static std::shared_ptr<Tensor> slice(uintptr_t address, size_t size);

  nrt_tensor* tensor = nullptr;
  int core = 0;
  std::shared_ptr<Tensor> parent;
};

// One side at least is a Tensor, and the other may be host memory.
void copy(Memory& target, size_t targetOffset, Memory& source, size_t sourceOffset, size_t size);

}  // namespace hawser::neuron
