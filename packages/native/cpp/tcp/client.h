#pragma once

#include <array>
#include <deque>

#include "binding/resource.h"
#include "tcp/rail.h"
#include "tcp/wire.h"

namespace hawser::tcp {

// Sends long puts and gets on a rail, straight from and to their memory.
class Client : public Rail {
 public:
  struct Job {
    bool isPut = false;
    // The frame, but for a put's bytes.
    std::vector<uint8_t> head;
    Cursor cursor;
    std::shared_ptr<Memory> memory;
    size_t headSent = 0;
    bool served = false;
  };

  using Rail::Rail;

  // These are for the event loop, which is thus also where memory is let go.
  // `post` says whether the thread must be told.
  bool post(Job job);
  // Removes the jobs that have been answered, and gives whether each was served.
  std::vector<bool> takeAnswers();
  // Only once it is stopped.
  void dropJobs() { jobs_.clear(); }

 private:
  bool advance() override;
  bool sendRequest(Job& job);
  bool readAnswer(Job& job);

  std::mutex mutex_;
  // Those answered, then those sent, then the rest. A deque's elements stay in place.
  std::deque<Job> jobs_;
  size_t answered_ = 0;
  size_t sent_ = 0;
  std::array<uint8_t, kHeaderBytes> header_{};
  size_t headerHeld_ = 0;
  bool inData_ = false;
};

}  // namespace hawser::tcp
