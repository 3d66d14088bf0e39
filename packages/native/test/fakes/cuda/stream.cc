// Streams, events, and the order of their work.
#include "stream.h"

#include <chrono>
#include <deque>
#include <memory>
#include <set>
#include <thread>
#include <vector>

using Clock = std::chrono::steady_clock;

namespace {

struct Timeline {
  // Each says whether it is done, and does its work as it first says so.
  std::deque<std::function<bool()>> steps;
  size_t done = 0;
  size_t copies = 0;

  [[nodiscard]] size_t end() const { return done + steps.size(); }

  bool reach(size_t position) {
    for (; done < position && steps.front()(); done++) steps.pop_front();
    return done >= position;
  }
};

auto& streams = *new std::set<CUstream_st*>;

bool isDefault(const CUstream_st* stream) { return reinterpret_cast<uintptr_t>(stream) <= 2; }

Result await(std::unique_lock<std::mutex>& lock, Timeline& timeline, size_t position) {
  while (!timeline.reach(position)) {
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::microseconds(20));
    lock.lock();
  }
  return kSuccess;
}

}  // namespace

struct CUstream_st : fake::Counted {
  std::shared_ptr<Timeline> timeline = std::make_shared<Timeline>();
};

struct CUevent_st : fake::Counted {
  unsigned flags = 0;
  std::shared_ptr<Timeline> timeline;
  size_t position = 0;
};

Result fake::enqueue(CUstream_st* stream, std::function<void()> touch, long longerBy) {
  expect(!isDefault(stream), "work on the default stream, which others synchronize with");
  expect(stream->context == current(), "a stream of another context");
  Timeline* timeline = stream->timeline.get();
  expect(timeline->copies++ < 1024, "so much queued work that the driver would block");
  const std::chrono::microseconds delay(setting("FAKE_CUDA_DELAY_US", 20) + longerBy);
  const auto due = Clock::now() + delay;
  timeline->steps.emplace_back([timeline, due, touch = std::move(touch)] {
    if (Clock::now() < due) return false;
    touch();
    timeline->copies--;
    return true;
  });
  if (delay.count() == 0) timeline->reach(timeline->end());
  return kSuccess;
}

Result fake::launch(CUstream_st* stream, std::function<void()> touch) {
  return enqueue(stream, std::move(touch), setting("FAKE_CUDA_LAUNCH_DELAY_US", 0));
}

Result cuStreamCreate(CUstream_st** stream, unsigned flags) {
  ENTER();
  fake::expect(flags == kStreamNonBlocking, "a stream that waits for the default one");
  *stream = new CUstream_st;
  streams.insert(*stream);
  return kSuccess;
}

Result cuStreamDestroy_v2(CUstream_st* stream) {
  ENTER();
  fake::expect(stream->timeline->copies == 0, "a stream destroyed with work that nobody awaited");
  streams.erase(stream);
  delete stream;
  return kSuccess;
}

Result cuStreamSynchronize(CUstream_st* stream) {
  ENTER();
  if (fake::spoilsCapture(false)) return fake::kCaptureUnsupported;
  if (isDefault(stream)) return kSuccess;
  return await(lock, *stream->timeline, stream->timeline->end());
}

extern "C" Result cuCtxSynchronize() {
  ENTER();
  if (fake::spoilsCapture(true)) return fake::kCaptureUnsupported;
  fake::finishWork(lock);
  return kSuccess;
}

void fake::finishWork(std::unique_lock<std::mutex>& lock) {
  std::vector<std::shared_ptr<Timeline>> timelines;
  for (const CUstream_st* stream : streams) {
    if (stream->context == fake::current()) timelines.push_back(stream->timeline);
  }
  for (const auto& timeline : timelines) await(lock, *timeline, timeline->end());
}

Result cuStreamQuery(CUstream_st* stream) {
  ENTER();
  return stream->timeline->reach(stream->timeline->end()) ? kSuccess : kNotReady;
}

Result cuStreamGetCtx(CUstream_st* stream, CUctx_st** context) {
  ENTER();
  *context = isDefault(stream) ? fake::current() : stream->context;
  return kSuccess;
}

Result cuStreamWaitEvent(CUstream_st* stream, CUevent_st* event, unsigned /*flags*/) {
  ENTER();
  stream->timeline->steps.emplace_back([timeline = event->timeline, position = event->position] {
    return timeline->reach(position);
  });
  return kSuccess;
}

// Until the word is at least the value.
extern "C" Result cuStreamWaitValue32_v2(CUstream_st* stream, Pointer word, uint32_t value,
                                         unsigned /*flags*/) {
  ENTER();
  stream->timeline->steps.emplace_back(
      [=] { return *reinterpret_cast<uint32_t*>(fake::locate(word, sizeof value)) >= value; });
  return kSuccess;
}

Result cuEventCreate(CUevent_st** event, unsigned flags) {
  ENTER();
  *event = new CUevent_st;
  (*event)->flags = flags;
  return kSuccess;
}

Result cuEventDestroy_v2(CUevent_st* event) {
  ENTER();
  fake::expect(event->context == fake::current(), "an event of another context");
  delete event;
  return kSuccess;
}

Result cuEventRecord(CUevent_st* event, CUstream_st* stream) {
  ENTER();
  if (event->context != (isDefault(stream) ? fake::current() : stream->context)) {
    return fake::kInvalidHandle;
  }
  event->timeline = isDefault(stream) ? std::make_shared<Timeline>() : stream->timeline;
  event->position = event->timeline->end();
  return kSuccess;
}

Result cuEventQuery(CUevent_st* event) {
  ENTER();
  if (event == nullptr) return fake::kInvalidHandle;
  fake::expect(event->timeline != nullptr, "an event that was never recorded");
  return event->timeline->reach(event->position) ? kSuccess : kNotReady;
}

Result cuEventSynchronize(CUevent_st* event) {
  ENTER();
  fake::expect((event->flags & kEventBlockingSync) != 0, "a wait that would spin");
  const auto timeline = event->timeline;
  return await(lock, *timeline, event->position);
}
