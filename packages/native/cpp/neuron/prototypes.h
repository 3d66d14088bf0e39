// The part of the Neuron runtime that the addon calls, declared here so that building needs no SDK.
#pragma once

#include <cstddef>
#include <cstdint>

struct nrt_tensor;

namespace hawser::neuron {

using Status = int;
constexpr Status kSuccess = 0;
constexpr int kNoFramework = 1;
constexpr int kOnDevice = 0;

}  // namespace hawser::neuron

// X(result, name, parameters)
#define HAWSER_NRT_FUNCTIONS(X)                                                        \
  X(Status, nrt_init, (int, const char*, const char*))                                 \
  X(Status, nrt_get_total_vnc_count, (uint32_t*))                                      \
  X(Status, nrt_get_visible_vnc_count, (uint32_t*))                                    \
  X(Status, nrt_tensor_allocate, (int, int, size_t, const char*, nrt_tensor**))        \
  X(Status, nrt_tensor_allocate_slice,                                                 \
    (const nrt_tensor*, size_t, size_t, const char*, nrt_tensor**))                    \
  X(void, nrt_tensor_free, (nrt_tensor**))                                             \
  X(Status, nrt_tensor_read, (const nrt_tensor*, void*, size_t, size_t))               \
  X(Status, nrt_tensor_write, (nrt_tensor*, const void*, size_t, size_t))              \
  X(Status, nrt_tensor_copy, (const nrt_tensor*, size_t, nrt_tensor*, size_t, size_t)) \
  X(Status, nrt_tensor_memset, (nrt_tensor*, uint64_t, int, size_t))                   \
  X(void*, nrt_tensor_get_va, (const nrt_tensor*))

// Those that an older runtime lacks.
#define HAWSER_NRT_OPTIONAL_FUNCTIONS(X)                             \
  X(Status, nrt_get_attached_efa_bdf, (const void*, char*, size_t*)) \
  X(const char*, nrt_get_status_as_str, (Status))
