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

// `runs` is (target, source, count) over and over, and each takes so many (to, from, size) of
// `rows`.
void readBatch(Batch& batch, const Napi::Array& runs, const Napi::Value& table) {
  const Bytes bytes = toBytes(table);
  const auto* row = reinterpret_cast<const double*>(bytes.data);
  const uint32_t end = runs.Length();
  batch.held.reserve(end);
  for (uint32_t run = 0; run < end; run += 3) {
    auto target = fromHandle<GpuMemory>(runs.Get(run));
    auto source = fromHandle<GpuMemory>(runs.Get(run + 1));
    const size_t first = batch.pieces.size();
    const size_t count = toSize(runs.Get(run + 2));
    requireInside(first, count, bytes.size / (3 * sizeof(double)));
    batch.pieces.resize(first + count);
    const auto targetSize = static_cast<double>(target->size);
    const auto sourceSize = static_cast<double>(source->size);
    for (size_t i = first; i < first + count; i++, row += 3) {
      const double to = row[0], from = row[1], size = row[2];
      require(
          to >= 0 && from >= 0 && size >= 1 && to + size <= targetSize && from + size <= sourceSize,
          "pieces inside their memory");
      // Signed, which takes one instruction.
      Piece& piece = batch.pieces[i];
      piece.to = target->address + static_cast<int64_t>(to);
      piece.from = source->address + static_cast<int64_t>(from);
      piece.size = static_cast<int64_t>(size);
    }
    batch.held.push_back(std::move(target));
    batch.held.push_back(std::move(source));
  }
  require(!batch.pieces.empty(), "something to copy");
}

// (queue, runs, rows), then (kernel, tiles, threads, resident) for a launch. A failure leaves no
// copy running.
Napi::Value submit(const Call& call) {
  const auto queue = fromHandle<Queue>(call[0]);
  try {
    Batch& batch = queue->nextBatch();
    readBatch(batch, call[1].As<Napi::Array>(), call[2]);
    if (call[3].IsUndefined()) {
      queue->copy(batch);
    } else {
      queue->launch(batch, {fromHandle<Kernel>(call[3]), static_cast<unsigned>(toSize(call[4])),
                            static_cast<unsigned>(toSize(call[5])), toFlag(call[6])});
    }
  } catch (...) {
    queue->drain();
    queue->nextBatch();
    throw;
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
