// Streams, events, and the work that they order.
#include <algorithm>
#include <chrono>
#include <cstring>
#include <deque>
#include <functional>
#include <memory>
#include <thread>

#include "fake.h"

using Clock = std::chrono::steady_clock;

namespace {

struct Timeline {
  std::deque<std::function<void()>> work;
  size_t done = 0;
  Clock::time_point due;

  void runTo(size_t position) {
    for (; done < position; done++, work.pop_front()) work.front()();
  }
};

}  // namespace

struct CUstream_st {
  CUctx_st* context;
  std::shared_ptr<Timeline> timeline = std::make_shared<Timeline>();
};

struct CUevent_st {
  CUctx_st* context;
  unsigned flags;
  std::shared_ptr<Timeline> timeline{};
  size_t position = 0;
  Clock::time_point due{};
};

struct CUfunc_st {
  CUctx_st* context;
};

struct CUmod_st {
  CUfunc_st function;
  std::string text;
};

namespace {

bool isDefault(const CUstream_st* stream) { return reinterpret_cast<uintptr_t>(stream) <= 2; }

Result enqueue(CUstream_st* stream, std::function<void()> work) {
  fake::expect(!isDefault(stream), "work on the default stream, which others synchronize with");
  fake::expect(stream->context == fake::current(), "a stream of another context");
  const std::chrono::microseconds delay(fake::setting("FAKE_CUDA_DELAY_US", 20));
  stream->timeline->work.push_back(std::move(work));
  stream->timeline->due = Clock::now() + delay;
  return kSuccess;
}

}  // namespace

Result cuStreamCreate(CUstream_st** stream, unsigned flags) {
  ENTER();
  fake::expect(flags == kStreamNonBlocking, "a stream that waits for the default one");
  *stream = new CUstream_st{fake::current()};
  return kSuccess;
}

Result cuStreamDestroy_v2(CUstream_st* stream) {
  ENTER();
  fake::expect(stream->timeline->work.empty(), "a stream destroyed with work that nobody awaited");
  delete stream;
  return kSuccess;
}

Result cuStreamSynchronize(CUstream_st* stream) {
  ENTER();
  stream->timeline->runTo(stream->timeline->done + stream->timeline->work.size());
  return kSuccess;
}

Result cuStreamGetCtx(CUstream_st* stream, CUctx_st** context) {
  ENTER();
  *context = isDefault(stream) ? fake::current() : stream->context;
  return kSuccess;
}

Result cuEventCreate(CUevent_st** event, unsigned flags) {
  ENTER();
  *event = new CUevent_st{fake::current(), flags};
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
  const std::chrono::milliseconds busy(fake::setting("FAKE_CUDA_BUSY_MS", 0));
  event->timeline = isDefault(stream) ? std::make_shared<Timeline>() : stream->timeline;
  event->position = event->timeline->done + event->timeline->work.size();
  event->due = isDefault(stream) ? Clock::now() + busy : event->timeline->due;
  return kSuccess;
}

Result cuEventQuery(CUevent_st* event) {
  ENTER();
  fake::expect(event->timeline != nullptr, "an event that was never recorded");
  if (Clock::now() < event->due) return kNotReady;
  event->timeline->runTo(event->position);
  return kSuccess;
}

Result cuEventSynchronize(CUevent_st* event) {
  ENTER();
  fake::expect((event->flags & kEventBlockingSync) != 0, "a wait that would spin");
  const CUevent_st recorded = *event;
  lock.unlock();
  std::this_thread::sleep_until(recorded.due);
  lock.lock();
  recorded.timeline->runTo(recorded.position);
  return kSuccess;
}

Result cuMemsetD8Async(Pointer pointer, unsigned char value, size_t size, CUstream_st* stream) {
  ENTER();
  return enqueue(stream, [=] { std::memset(fake::locate(pointer, size).data, value, size); });
}

Result cuMemcpyAsync(Pointer target, Pointer source, size_t size, CUstream_st* stream) {
  ENTER();
  return enqueue(stream, [=] {
    std::memmove(fake::locate(target, size).data, fake::locate(source, size).data, size);
  });
}

Result cuModuleLoadData(CUmod_st** module, const void* image) {
  ENTER();
  *module = new CUmod_st{{fake::current()}, static_cast<const char*>(image)};
  return kSuccess;
}

Result cuModuleUnload(CUmod_st* module) {
  ENTER();
  delete module;
  return kSuccess;
}

Result cuModuleGetFunction(CUfunc_st** function, CUmod_st* module, const char* name) {
  ENTER();
  *function = &module->function;
  const bool found = module->text.find(std::string(".entry ") + name + "(") != std::string::npos;
  return found ? kSuccess : fake::kInvalidValue;
}

// Does what the page kernel is meant to do. The PTX itself runs only on a real GPU.
Result cuLaunchKernel(CUfunc_st* function, unsigned pages, unsigned tiles, unsigned gridZ,
                      unsigned threads, unsigned blockY, unsigned blockZ, unsigned shared,
                      CUstream_st* stream, void** parameters, void** extra) {
  ENTER();
  fake::expect(function->context == fake::current(), "a kernel of another context");
  fake::expect(gridZ == 1 && blockY == 1 && blockZ == 1 && shared == 0 && extra == nullptr,
               "a launch of another shape than the page kernel's");
  if (pages == 0 || tiles == 0 || tiles > 65535 || threads < 32 || threads > 1024) {
    return fake::kInvalidValue;
  }
  const auto argument = [&](int index) { return *static_cast<Pointer*>(parameters[index]); };
  const int device = function->context->device;
  const auto reach = [device](Pointer pointer, size_t size) {
    const fake::Located found = fake::locate(pointer, size);
    fake::expect(found.device == device || found.device == fake::kHost,
                 "a kernel that touches another GPU without peer access");
    return found.data;
  };
  return enqueue(stream, [=, target = argument(0), source = argument(1), table = argument(2),
                          size = argument(3)] {
    const auto* entries = reinterpret_cast<uint32_t*>(reach(table, size_t{pages} * 8));
    for (size_t i = 0; i < pages; i++) {
      std::memmove(reach(target + entries[2 * i] * size, size),
                   reach(source + entries[2 * i + 1] * size, size), size);
    }
  });
}
