#include "tcp/rail.h"

#include <sys/socket.h>

#include "tcp/wire.h"

namespace hawser::tcp {

Rail::Turn Rail::takeTurn() {
  constexpr size_t kTurnBytes = size_t{1} << 20U;
  constexpr size_t kStepCost = 1024;
  if (stopped_ || failed_) return Turn::idle;
  const std::lock_guard lock(turn_);
  try {
    for (spent_ = 0; spent_ < kTurnBytes; spent_ += kStepCost) {
      runs_.clear();
      if (stopped_) return Turn::idle;
      if (!advance()) return std::exchange(expectsMore_, false) ? Turn::expectsMore : Turn::idle;
    }
    return Turn::unfinished;
  } catch (const std::exception& error) {
    fault_ = {error.what(), dynamic_cast<const Malformed*>(&error) != nullptr};
    failed_ = true;
    bell_->ring(number);
    return Turn::idle;
  }
}

void Rail::stop() {
  stopped_ = true;
  const std::lock_guard lock(turn_);
  socket_.reset();
}

size_t Rail::send() {
  msghdr message{};
  message.msg_iov = runs_.data();
  message.msg_iovlen = runs_.size();
  return moved(sendmsg(socket_->number, &message, MSG_DONTWAIT | MSG_NOSIGNAL));
}

size_t Rail::receive() {
  msghdr message{};
  message.msg_iov = runs_.data();
  message.msg_iovlen = runs_.size();
  const ssize_t count = recvmsg(socket_->number, &message, MSG_DONTWAIT);
  if (count == 0) throw std::runtime_error("the connection was closed");
  return moved(count);
}

size_t Rail::moved(ssize_t count) {
  if (count < 0 && errno != EAGAIN) throw std::system_error(errno, std::generic_category());
  runs_.clear();
  if (count < 0) return 0;
  spent_ += static_cast<size_t>(count);
  return static_cast<size_t>(count);
}

}  // namespace hawser::tcp
