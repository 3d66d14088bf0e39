// A strict stand-in for libSynapse and the libraries that it links, with one Gaudi. Like an
// application that has allocated already, it holds 8 buffers of 4 MiB in that device's pool of HBM,
// and as it loads it writes their addresses to the log.
#include <cerrno>
#include <cstring>

#include "../strict.h"
#include "synapse/prototypes.h"

using namespace hawser::synapse;

#define DECLARE(library, symbol, parameters) extern "C" int symbol parameters;
HAWSER_GAUDI_FUNCTIONS(DECLARE)

namespace {

constexpr size_t kBufferBytes = size_t{4} << 20;
constexpr int kBuffers = 8;
constexpr int kDescriptor = 77;
// The pool does not start its mapping, and no buffer starts the pool.
constexpr size_t kBeforePool = size_t{2} << 20;
constexpr size_t kPoolBytes = (kBuffers + 1) * kBufferBytes;

strict::DeviceMemory& mapping = *[] {
  auto* const memory = new strict::DeviceMemory(kBeforePool + kPoolBytes);
  for (int i = 1; i <= kBuffers; i++) {
    const uint64_t address = memory->address() + kBeforePool + i * kBufferBytes;
    strict::log("gaudi " + std::to_string(getpid()) + " " + std::to_string(address));
  }
  return memory;
}();

}  // namespace

int synDeviceGetInfoV2(uint32_t device, DeviceInfo* info) {
  info->descriptor = kDescriptor;
  return device == 0 ? 0 : 1;
}

int scal_get_handle_from_fd(int descriptor, void** scal) {
  *scal = &mapping;
  return descriptor == kDescriptor ? 0 : -1;
}

int scal_get_pool_handle_by_name(void* scal, const char* name, void** pool) {
  *pool = scal;
  return scal == &mapping && std::strcmp(name, "global_hbm") == 0 ? 0 : -1;
}

int scal_pool_get_infoV2(void* pool, PoolInfo* info) {
  strict::expect(pool == &mapping, "no pool");
  info->mappingStart = mapping.address();
  info->start = mapping.address() + kBeforePool;
  info->size = kPoolBytes;
  return 0;
}

int hlthunk_device_mapped_memory_export_dmabuf_fd(int descriptor, uint64_t address, uint64_t size,
                                                  uint64_t offset, uint32_t /*flags*/) {
  const bool fits = address == mapping.address() && offset + size <= mapping.size;
  return descriptor == kDescriptor && fits ? strict::makeDmaBuf(address + offset, size) : -EINVAL;
}

// As from HCL 1.19 on, it gives the dma-buf of the whole pool, whatever it is asked for.
extern "C" int hcclLookupDMABuff(uint64_t /*address*/, uint64_t /*size*/, int* descriptor) {
  static const int whole = strict::makeDmaBuf(mapping.address() + kBeforePool, kPoolBytes);
  *descriptor = whole;
  return 0;
}

// For the fake of a NIC.
extern "C" void* fakeSynapseBytes(unsigned long long address, size_t size) {
  return mapping.bytesAt(address, size);
}
