#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>

#include "tcp/bell.h"
#include "tcp/cursor.h"

namespace hawser::tcp {

// One end of a connection that a thread drives. Requests go one way on it, and answers the other.
class Rail {
 public:
  enum class Turn : uint8_t { unfinished, idle, expectsMore };

  // Why it stopped by itself.
  struct Fault {
    std::string message;
    bool malformed = false;
  };

  Rail(uint64_t number, std::shared_ptr<Descriptor> socket, std::shared_ptr<Bell> bell)
      : number(number), bell_(std::move(bell)), socket_(std::move(socket)) {}
  Rail(const Rail&) = delete;
  Rail& operator=(const Rail&) = delete;
  virtual ~Rail() = default;

  // For its thread: does a bounded amount of work.
  Turn takeTurn();

  // For the event loop. Once `stop` returns, the thread has done with the rail and its memory.
  void stop();
  [[nodiscard]] int socket() const { return socket_ ? socket_->number : -1; }
  [[nodiscard]] const Fault* fault() const { return failed_ ? &fault_ : nullptr; }

  const uint64_t number;

 protected:
  // Takes one step, and says whether it could.
  virtual bool advance() = 0;

  // Both move what is listed in `runs_`, and give 0 where they would block.
  size_t send();
  size_t receive();

  const std::shared_ptr<Bell> bell_;
  Runs runs_;
  // A short request was served, so another is likely to follow soon.
  bool expectsMore_ = false;

 private:
  size_t moved(ssize_t count);

  std::shared_ptr<Descriptor> socket_;
  std::mutex turn_;
  size_t spent_ = 0;
  std::atomic<bool> stopped_{false};
  std::atomic<bool> failed_{false};
  Fault fault_;
};

}  // namespace hawser::tcp
