#pragma once

#include <poll.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "fabric/rail.h"
#include "posix/descriptor.h"

namespace hawser::fabric {

// One context's rails. JavaScript polls them while it is awake, and a thread whenever it is not.
class Fabric : public Resource {
 public:
  Fabric(napi_env env, std::chrono::milliseconds timeout);
  ~Fabric() override;

  // Once this returns, no memory is touched any more.
  void close();

  // The rest need the mutex.
  Rail& addRail(const fi_info& offer, bool waits);
  Rail& rail(size_t index);
  size_t poll(const Bytes& into);
  // JavaScript has stopped polling, and wants the doorbell rung at the next event.
  void sleep();
  // A rail has been given work, which the thread must see through if JavaScript stops polling.
  void expectWork();
  // Silences the doorbell.
  void answer();

  std::mutex mutex;
  const std::shared_ptr<Descriptor> doorbell;

 private:
  static void closeThis(void* self) { static_cast<Fabric*>(self)->close(); }
  static void haltAll();
  void progress();
  void followTransfer();
  void progressThread();
  Clock::duration planRest(Clock::duration idle);
  void nap(Clock::duration longest);
  void rouse();

  napi_env env_;
  const std::chrono::milliseconds timeout_;
  Events events_;
  std::deque<Rail> rails_;
  std::atomic<size_t> polls_ = 0;
  bool armed_ = false;
  std::atomic<bool> halted_ = false;
  // It ends the thread's nap.
  const Descriptor alarm_;
  // What else ends the next one. Only the thread uses it.
  std::vector<pollfd> watched_;
  bool restsUntilWoken_ = false;
  Clock::time_point lastWork_ = Clock::now();
  Clock::time_point spinUntil_;
  // Whether that may be still to come, which spares most polls the clock.
  bool pulsed_ = false;
  std::thread thread_;
};

}  // namespace hawser::fabric
