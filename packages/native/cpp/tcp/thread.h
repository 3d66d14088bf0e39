#pragma once

#include <thread>
#include <unordered_map>

#include "tcp/rail.h"

namespace hawser::tcp {

// Drives any number of rails, and sleeps while none has work.
class Thread {
 public:
  Thread();
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread();

  void add(const std::shared_ptr<Rail>& rail);
  // Gives the rail a turn as soon as its socket has room.
  void prod(const Rail& rail);
  // Stops the rail too.
  void remove(Rail& rail);

 private:
  void run();
  int watch(int operation, const Rail& rail);
  std::shared_ptr<Rail> find(uint64_t number);

  const Descriptor epoll_;
  const Descriptor quit_;
  std::mutex mutex_;
  std::unordered_map<uint64_t, std::shared_ptr<Rail>> rails_;
  std::thread thread_;
};

}  // namespace hawser::tcp
