#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>

#include "fake.h"

struct nrt_tensor {
  std::shared_ptr<strict::DeviceMemory> storage;
  int core;
  uint64_t address;
  size_t size;

  uint8_t* bytes(size_t offset, size_t length) const {
    strict::expect(offset <= size && length <= size - offset, "a range outside its tensor");
    return storage->bytesAt(address + offset, length);
  }
};

namespace {

constexpr size_t kCapacity = size_t{16} << 30;
constexpr size_t kGarbageBytes = size_t{1} << 20;

// The NIC's thread looks here too.
auto& mutex = *new std::mutex;
auto& live = *new std::multimap<uint64_t, nrt_tensor*>;

nrt_tensor* add(nrt_tensor tensor) {
  const std::lock_guard lock(mutex);
  auto* const added = new nrt_tensor(std::move(tensor));
  live.emplace(added->storage->address(), added);
  return added;
}

const nrt_tensor* holding(uint64_t address, size_t size) {
  const auto after = live.upper_bound(address);
  const nrt_tensor* found = after == live.begin() ? nullptr : std::prev(after)->second;
  return found != nullptr && found->storage->bytesAt(address, size) != nullptr ? found : nullptr;
}

}  // namespace

void* fakeNeuronBytes(unsigned long long address, size_t size) {
  const std::lock_guard lock(mutex);
  const nrt_tensor* found = holding(address, size);
  return found != nullptr ? found->storage->bytesAt(address, size) : nullptr;
}

Status nrt_tensor_allocate(int placement, int core, size_t size, const char* /*name*/,
                           nrt_tensor** tensor) {
  ENTER();
  strict::expect(fakeNeuronInitialised(), "an allocation before nrt_init");
  if (placement != kOnDevice || core < 0 || core >= nrt::owned().count || size == 0)
    return nrt::kInvalid;
  if (size > kCapacity || live.size() >= std::stoul(strict::setting("FAKE_NRT_TENSORS", "99999")))
    return nrt::kResource;
  const auto storage = std::make_shared<strict::DeviceMemory>(size);
  *tensor = add({storage, nrt::owned().first + core, storage->address(), size});
  std::memset((*tensor)->bytes(0, size), 0xcd, std::min(size, kGarbageBytes));
  return kSuccess;
}

Status nrt_tensor_allocate_slice(const nrt_tensor* whole, size_t offset, size_t size,
                                 const char* /*name*/, nrt_tensor** slice) {
  ENTER();
  whole->bytes(offset, size);
  *slice = add({whole->storage, whole->core, whole->address + offset, size});
  return kSuccess;
}

void nrt_tensor_free(nrt_tensor** tensor) {
  const nrt::Call call(__func__);
  const std::lock_guard lock(mutex);
  const auto found =
      std::find_if(live.begin(), live.end(), [&](auto& each) { return each.second == *tensor; });
  strict::expect(found != live.end(), "a tensor freed twice");
  live.erase(found);
  delete *tensor;
  *tensor = nullptr;
}

Status nrt_tensor_read(const nrt_tensor* tensor, void* into, size_t offset, size_t size) {
  ENTER();
  std::memcpy(into, tensor->bytes(offset, size), size);
  return kSuccess;
}

Status nrt_tensor_write(nrt_tensor* tensor, const void* from, size_t offset, size_t size) {
  ENTER();
  std::memcpy(tensor->bytes(offset, size), from, size);
  return kSuccess;
}

Status nrt_tensor_copy(const nrt_tensor* from, size_t start, nrt_tensor* to, size_t at,
                       size_t size) {
  ENTER();
  if (from->core != to->core) return nrt::kInvalid;
  std::memmove(to->bytes(at, size), from->bytes(start, size), size);
  return kSuccess;
}

Status nrt_tensor_memset(nrt_tensor* tensor, uint64_t offset, int value, size_t size) {
  ENTER();
  std::memset(tensor->bytes(offset, size), value, size);
  return kSuccess;
}

void* nrt_tensor_get_va(const nrt_tensor* tensor) {
  const nrt::Call call(__func__);
  return reinterpret_cast<void*>(tensor->address);  // NOLINT(performance-no-int-to-ptr)
}

// The fake of a NIC holds whoever uses this to the rule of Neuron's driver.
extern "C" Status nrt_get_dmabuf_fd(uint64_t address, uint64_t size, int* descriptor) {
  ENTER();
  const nrt_tensor* found = holding(address, size);
  if (found == nullptr || found->storage->address() != address) return nrt::kResource;
  *descriptor = strict::makeDmaBuf(address, size);
  return kSuccess;
}

// Cores 0 and 1 are attached to the fake libfabric's first NIC, and the others to its third.
Status nrt_get_attached_efa_bdf(const void* address, char* text, size_t* length) {
  ENTER();
  const nrt_tensor* found = holding(reinterpret_cast<uintptr_t>(address), 1);
  if (found == nullptr) return nrt::kInvalid;
  *length = std::snprintf(text, *length, "0000:%d0:1b.0", found->core / 2 + 1);
  return kSuccess;
}
