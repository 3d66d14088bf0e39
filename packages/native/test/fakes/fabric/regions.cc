// Registered memory. A device's bytes are asked of that device's own fake.
#include <dlfcn.h>

#include "fake.h"

namespace efa {
namespace {

using Finder = void* (*)(unsigned long long, size_t);

std::array<Finder, FI_HMEM_SYNAPSEAI + 1> finders{};
size_t pinned = 0;
uint64_t lastKey = 0x1000;

template <typename Function>
Function find(const char* library, const char* symbol) {
  void* handle = dlopen(library, RTLD_NOW);
  return handle != nullptr ? reinterpret_cast<Function>(dlsym(handle, symbol)) : nullptr;
}

int injected(const Region& region, const char* what) {
  return region.iface == FI_HMEM_SYSTEM ? 0 : -strict::injected("FAKE_FABRIC_FAIL", what);
}

std::string describe(const Region& region) {
  const std::array kinds{"host", "cuda", "", "", "neuron", "synapse"};
  return region.domain->name + " " + kinds.at(region.iface) + " " + std::to_string(region.size);
}

// The cache of verbs keeps each registration, with every access, for whoever asks for that memory
// next.
bool isCached(const Domain& domain) {
  return domain.verbs && variable("FI_MR_CACHE_MAX_COUNT", 1024) > 0;
}

int closeRegion(fid* self) {
  const std::lock_guard lock(mutex());
  auto& region = as<Region>(self);
  region.holders--;
  if (isCached(*region.domain)) return 0;
  // Neuron's driver now frees that descriptor's number, whatever has it.
  strict::DmaBufContents contents{};
  expect(region.iface != FI_HMEM_NEURON || region.dmaBuf < 0 ||
             pread(region.dmaBuf, contents.data(), sizeof contents, 0) == sizeof contents,
         "a Neuron dma-buf closed while it was registered");
  if (region.domain->endpoint != nullptr) region.domain->endpoint->drainBus();
  region.bytes(region.address, region.size);
  strict::log("deregister " + describe(region));
  const int result = injected(region, "close");
  pinned -= region.size;
  region.domain->regions.erase(region.key);
  delete &region;
  return result;
}

iovec rangeOf(const hawser::fabric::DmaBuf& dmaBuf) {
  strict::DmaBufContents contents{};
  expect(pread(dmaBuf.fd, contents.data(), sizeof contents, 0) == sizeof contents, "no dma-buf");
  expect(contents[0] == reinterpret_cast<uintptr_t>(dmaBuf.base_addr) &&
             dmaBuf.offset + dmaBuf.len <= contents[1],
         "a range that is not in its dma-buf");
  return {static_cast<uint8_t*>(dmaBuf.base_addr) + dmaBuf.offset, dmaBuf.len};
}

}  // namespace

void findDevices(bool verbs) {
  finders[FI_HMEM_CUDA] = find<Finder>("libcuda.so.1", "fakeCudaBytes");
  if (verbs) return;
  // efa tries peer-to-peer with cudaMalloc.
  if (const auto runtimeCall = find<void (*)()>("libcuda.so.1", "fakeCudaRuntimeCall"))
    runtimeCall();
  const auto gaudi = find<Finder>("libSynapse.so", "fakeSynapseBytes");
  if (!canRead()) return;
  finders[FI_HMEM_SYNAPSEAI] = gaudi;
  const auto started = find<bool (*)()>("libnrt.so.1", "fakeNeuronInitialised");
  if (started != nullptr && (started() || fi_version() >= FI_VERSION(2, 5))) {
    finders[FI_HMEM_NEURON] = find<Finder>("libnrt.so.1", "fakeNeuronBytes");
  }
}

bool isInitialised(fi_hmem_iface iface) { return finders.at(iface) != nullptr; }

uint8_t* Region::bytes(uint64_t start, size_t length) const {
  if (iface != FI_HMEM_SYSTEM) {
    void* found = finders.at(iface)(start, length);
    expect(found != nullptr, "registered device memory that is not there");
    return static_cast<uint8_t*>(found);
  }
  auto* const data = reinterpret_cast<uint8_t*>(start);  // NOLINT(performance-no-int-to-ptr)
  // Device memory faults here, and so does what has been unmapped.
  if (length > 0) static_cast<void>(*static_cast<volatile uint8_t*>(data));
  return data;
}

int registerRegion(fid* self, const fi_mr_attr* attributes, uint64_t flags, fid_mr** registered) {
  const std::lock_guard lock(mutex());
  auto& domain = as<Domain>(self);
  const bool byDmaBuf = flags == hawser::fabric::kMrDmaBuf;
  expect(attributes->iov_count == 1, "more than one range in a registration");
  expect(flags == 0 || (byDmaBuf && domain.version >= FI_VERSION(1, 20)),
         "flags that this version lacks");
  expect(!byDmaBuf || !domain.verbs, "a dma-buf, which rxm reads as a range of addresses");
  const iovec range =
      byDmaBuf ? rangeOf(*reinterpret_cast<const hawser::fabric::DmaBuf*>(attributes->mr_iov))
               : *attributes->mr_iov;
  Region region{};
  region.domain = &domain;
  region.address = reinterpret_cast<uintptr_t>(range.iov_base);
  region.size = range.iov_len;
  region.access = attributes->access;
  region.iface = attributes->iface;
  if (byDmaBuf)
    region.dmaBuf = reinterpret_cast<const hawser::fabric::DmaBuf*>(attributes->mr_iov)->fd;
  expect(byDmaBuf || region.iface != FI_HMEM_SYNAPSEAI,
         "Gaudi memory by its address, which libfabric takes for the start of all HBM");
  const bool opensAll =
      domain.verbs ? isCached(domain) : canWrite() && fi_version() < FI_VERSION(2, 5);
  if (opensAll) region.access |= FI_REMOTE_READ | FI_REMOTE_WRITE;
  for (const auto& [key, kept] : domain.regions) {
    if (!isCached(domain) || kept->address != region.address) continue;
    kept->holders++;
    *registered = kept;
    return 0;
  }
  strict::log("register " + describe(region) + (byDmaBuf ? " dmabuf" : " plain"));
  if (region.iface != FI_HMEM_SYSTEM) {
    expect(domain.deviceMemory, "device memory in a domain without FI_HMEM");
    if (!isInitialised(region.iface)) return -FI_ENOSYS;
  }
  if (region.size == 0) return -FI_EINVAL;
  if (const int error = injected(region, byDmaBuf ? "dmabuf" : "plain")) return error;
  if (pinned + region.size > std::stoul(strict::setting("FAKE_FABRIC_PINNED", "999999999999")))
    return -FI_ENOMEM;
  region.bytes(region.address, region.size);
  if (region.iface == FI_HMEM_CUDA && strict::setting("FAKE_FABRIC_P2P") == "0") region.access = 0;
  pinned += region.size;
  region.key = ++lastKey;
  region.fid.ops = tableOf<fi_ops>([](fi_ops& ops) { ops.close = closeRegion; });
  *registered = domain.regions[region.key] = new Region(region);
  (*registered)->mem_desc = *registered;
  return 0;
}

}  // namespace efa
