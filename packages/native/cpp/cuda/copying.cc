// Queues, as JavaScript sees them.
#include "binding/background.h"
#include "binding/exports.h"
#include "cuda/queue.h"

namespace hawser::cuda {
namespace {

Napi::Value loadKernel(const Call& call) {
  return toHandle(call.Env(),
                  std::make_shared<Kernel>(fromHandle<Device>(call[0]), call[1].As<Napi::String>(),
                                           call[2].As<Napi::String>()));
}

Napi::Value createQueue(const Call& call) {
  return toHandle(call.Env(), std::make_shared<Queue>(fromHandle<Device>(call[0])));
}

Pointer place(const GpuMemory& memory, double offset, double size) {
  if (!(offset >= 0 && size >= 1 && offset + size <= static_cast<double>(memory.size))) {
    throw Failure("ERANGE", "the range lies outside its memory");
  }
  return memory.address + static_cast<Pointer>(offset);
}

// `runs` is (target, source, count) over and over, and each takes so many (to, from, size) of
// `rows`.
Batch readBatch(const Napi::Array& runs, const Napi::Value& table) {
  Batch batch;
  const Bytes bytes = toBytes(table);
  const auto* row = reinterpret_cast<const double*>(bytes.data);
  for (uint32_t run = 0, end = runs.Length(); run < end; run += 3) {
    auto target = fromHandle<GpuMemory>(runs.Get(run));
    auto source = fromHandle<GpuMemory>(runs.Get(run + 1));
    const size_t count = toSize(runs.Get(run + 2));
    requireInside(batch.pieces.size(), count, bytes.size / (3 * sizeof(double)));
    if (run == 0) batch.pieces.reserve(count);
    for (size_t i = 0; i < count; i++, row += 3) {
      batch.pieces.push_back({place(*target, row[0], row[2]), place(*source, row[1], row[2]),
                              static_cast<Pointer>(row[2])});
    }
    batch.held.push_back(std::move(target));
    batch.held.push_back(std::move(source));
  }
  require(!batch.pieces.empty(), "something to copy");
  return batch;
}

// (queue, runs, rows), then (kernel, tiles, threads) for a launch.
Napi::Value submit(const Call& call) {
  const auto queue = fromHandle<Queue>(call[0]);
  Batch batch;
  try {
    batch = readBatch(call[1].As<Napi::Array>(), call[2]);
  } catch (...) {
    queue->drain();
    throw;
  }
  if (call[3].IsUndefined()) {
    queue->copy(std::move(batch));
  } else {
    queue->launch(std::move(batch),
                  {fromHandle<Kernel>(call[3]), static_cast<unsigned>(toSize(call[4])),
                   static_cast<unsigned>(toSize(call[5]))});
  }
  return {};
}

Napi::Value poll(const Call& call) {
  const std::chrono::microseconds patience(toSize(call[1]));
  const size_t finished = fromHandle<Queue>(call[0])->poll(patience);
  return Napi::Number::New(call.Env(), static_cast<double>(finished));
}

Napi::Value waitForQueue(const Call& call) {
  return Background::run(call.Env(), [event = fromHandle<Queue>(call[0])->oldest()] {
    if (event) event->wait();
  });
}

const Exports kCopying([](Napi::Object exports) {
  define<loadKernel>(exports, "cudaLoadKernel");
  define<createQueue>(exports, "cudaCreateQueue");
  define<submit>(exports, "cudaSubmit");
  define<poll>(exports, "cudaPoll");
  define<waitForQueue>(exports, "cudaWaitForQueue");
});

}  // namespace
}  // namespace hawser::cuda
