#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

#include "binding/resource.h"

namespace hawser::tcp {

// Memory that one peer's requests may reach.
class Exposure {
 public:
  Exposure(std::shared_ptr<Memory> memory, size_t offset, size_t size, bool writable)
      : start(memory->data + offset), size(size), writable(writable), memory_(std::move(memory)) {}

  // Runs `touch`, which must not block, unless the memory has been withdrawn.
  template <typename Touch>
  bool use(const Touch& touch) {
    // Asking before the lock too keeps a run of users from starving `withdraw`.
    if (withdrawn_) return false;
    const std::shared_lock lock(mutex_);
    if (withdrawn_) return false;
    touch();
    return true;
  }

  // Once this returns, no thread touches the memory.
  void withdraw() {
    withdrawn_ = true;
    const std::unique_lock lock(mutex_);
    memory_.reset();
  }

  uint8_t* const start;
  const size_t size;
  const bool writable;
  // Whether its requests are added to the counts.
  bool counted = false;

 private:
  std::shared_ptr<Memory> memory_;
  std::shared_mutex mutex_;
  std::atomic<bool> withdrawn_{false};
};

// One peer's exposures, which all its rails share.
class Exposures : public Resource {
 public:
  // With null, only withdraws what had the id.
  void set(uint32_t id, std::shared_ptr<Exposure> exposure) {
    const auto old = find(id);
    if (old) old->withdraw();
    const std::lock_guard lock(mutex_);
    if (exposure) {
      byId_[id] = std::move(exposure);
    } else {
      byId_.erase(id);
    }
  }

  std::shared_ptr<Exposure> find(uint32_t id) {
    const std::lock_guard lock(mutex_);
    const auto found = byId_.find(id);
    return found == byId_.end() ? nullptr : found->second;
  }

  // The number of puts, gets and atomics served, each followed by their bytes.
  std::array<std::atomic<uint64_t>, 6> counts{};

 private:
  std::mutex mutex_;
  std::unordered_map<uint32_t, std::shared_ptr<Exposure>> byId_;
};

}  // namespace hawser::tcp
