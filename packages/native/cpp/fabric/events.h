#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace hawser::fabric {

// The numbers and the layout are those of src/fabric.ts.
enum class Event : uint32_t { kPacket, kDone, kAbandoned, kWritten, kRoom, kFailed, kUnsent };

// What has happened that JavaScript has not yet taken.
class Events {
 public:
  bool empty() const { return taken_ == bytes_.size(); }
  size_t size() const { return bytes_.size() - taken_; }

  void add(Event event, uint32_t subject, int error = 0, const void* body = nullptr,
           size_t length = 0) {
    const Head head{event, subject, error, static_cast<uint32_t>(length)};
    const size_t start = bytes_.size();
    bytes_.resize(start + head.span());
    std::memcpy(&bytes_[start], &head, sizeof head);
    if (length > 0) std::memcpy(&bytes_[start + sizeof head], body, length);
  }

  // Moves as many whole records as fit, and gives their length.
  size_t take(uint8_t* into, size_t room) {
    size_t length = 0;
    for (Head head{}; length < size(); length += head.span()) {
      std::memcpy(&head, &bytes_[taken_ + length], sizeof head);
      if (length + head.span() > room) break;
    }
    if (length == 0) return 0;
    std::memcpy(into, &bytes_[taken_], length);
    taken_ += length;
    if (taken_ >= size()) {
      bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<ptrdiff_t>(taken_));
      taken_ = 0;
    }
    return length;
  }

 private:
  struct Head {
    Event event;
    uint32_t subject;
    int32_t error;
    uint32_t length;
    size_t span() const { return sizeof(Head) + (size_t{length} + 7) / 8 * 8; }
  };

  std::vector<uint8_t> bytes_;
  size_t taken_ = 0;
};

}  // namespace hawser::fabric
