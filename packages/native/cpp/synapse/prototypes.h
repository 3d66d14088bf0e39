// The part of Gaudi's libraries that the addon calls, declared here so that building needs no SDK.
#pragma once

#include <cstdint>

namespace hawser::synapse {

// The layout of synDeviceInfoV2, with room for fields that a later release appends.
struct DeviceInfo {
  uint64_t unused1[5];
  uint32_t unused2[2];
  uint32_t descriptor;
  uint32_t unused3[32];
};

// The layout of scal_memory_pool_infoV2.
struct PoolInfo {
  uint64_t unused1[3];
  uint64_t start;
  uint64_t unused2[2];
  uint64_t size;
  uint64_t unused3;
  // Of the mapping that the pool lies in.
  uint64_t mappingStart;
};

}  // namespace hawser::synapse

// X(library, name, parameters). Each returns an int.
#define HAWSER_GAUDI_FUNCTIONS(X)                                             \
  X("libSynapse.so", synDeviceGetInfoV2, (uint32_t, DeviceInfo*))             \
  X("libscal.so", scal_get_handle_from_fd, (int, void**))                     \
  X("libscal.so", scal_get_pool_handle_by_name, (void*, const char*, void**)) \
  X("libscal.so", scal_pool_get_infoV2, (void*, PoolInfo*))                   \
  X("libhl-thunk.so", hlthunk_device_mapped_memory_export_dmabuf_fd,          \
    (int, uint64_t, uint64_t, uint64_t, uint32_t))
