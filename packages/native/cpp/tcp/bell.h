#pragma once

#include <sys/eventfd.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

#include "posix/descriptor.h"

namespace hawser::tcp {

// Tells the event loop which rails have news for it.
class Bell {
 public:
  // Stands for a write to exposed memory. No rail has this number.
  static constexpr uint64_t kWritten = 0;

  void ring(uint64_t rail) {
    const std::lock_guard lock(mutex_);
    if (news_.empty()) eventfd_write(descriptor->number, 1);
    news_.insert(rail);
  }

  std::set<uint64_t> take() {
    const std::lock_guard lock(mutex_);
    eventfd_t count = 0;
    eventfd_read(descriptor->number, &count);
    return std::exchange(news_, {});
  }

  // Both exchange, so either the write rings or whoever asked sees its bytes.
  void ringAtNextWrite() { armed_.exchange(true); }
  void written() {
    if (armed_.exchange(false)) ring(kWritten);
  }

  const std::shared_ptr<Descriptor> descriptor =
      std::make_shared<Descriptor>(checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "eventfd"));

 private:
  std::mutex mutex_;
  std::set<uint64_t> news_;
  std::atomic<bool> armed_{false};
};

}  // namespace hawser::tcp
