// Queues, as JavaScript sees them.
#include "binding/background.h"
#include "binding/exports.h"
#include "cuda/queue.h"

namespace hawser::cuda {
namespace {

Napi::Value loadKernel(const Call& call) {
  return toHandle(call.Env(), std::make_shared<Kernel>(fromHandle<Device>(call[0]),
                                                       call[1].As<Napi::String>()));
}

Napi::Value createQueue(const Call& call) {
  return toHandle(call.Env(), std::make_shared<Queue>(fromHandle<Device>(call[0])));
}

Napi::Value hasBatches(const Call& call) {
  return Napi::Boolean::New(call.Env(), driver().cuMemcpyBatchAsync_v2 != nullptr);
}

struct Run {
  std::shared_ptr<GpuMemory> target;
  std::shared_ptr<GpuMemory> source;
  size_t count;
};

// Reading an array can run a getter, so this comes before anything is borrowed or begun.
std::vector<Run> readRuns(const Napi::Array& list) {
  std::vector<Run> runs;
  for (uint32_t at = 0, end = list.Length(); at < end; at += 3) {
    runs.push_back({fromHandle<GpuMemory>(list.Get(at)), fromHandle<GpuMemory>(list.Get(at + 1)),
                    toSize(list.Get(at + 2))});
  }
  return runs;
}

// Each run takes so many (to, from, size) of the table.
void readBatch(Batch& batch, std::vector<Run>& runs, const Napi::Value& table) {
  const Bytes bytes = toBytes(table);
  require(reinterpret_cast<uintptr_t>(bytes.data) % alignof(double) == 0, "a table of doubles");
  const auto* row = reinterpret_cast<const double*>(bytes.data);
  batch.held.reserve(2 * runs.size() + 2);
  for (auto& [target, source, count] : runs) {
    const size_t first = batch.pieces.size();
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

// The batch keeps it until the copy is over.
template <typename Kind>
const Kind& hold(Batch& batch, const Napi::Value& handle) {
  auto resource = fromHandle<Kind>(handle);
  const Kind& held = *resource;
  batch.held.push_back(std::move(resource));
  return held;
}

unsigned toCount(const Napi::Value& value, unsigned least, unsigned most) {
  const size_t count = toSize(value);
  require(count >= least && count <= most, "a shape that the kernel takes");
  return static_cast<unsigned>(count);
}

unsigned toThreads(const Napi::Value& value) { return toCount(value, 32, 1024); }

// A failure leaves no copy running.
template <typename Start>
Napi::Value onQueue(const Call& call, Start start) {
  const auto queue = fromHandle<Queue>(call[0]);
  try {
    start(*queue);
  } catch (...) {
    queue->drain();
    queue->nextBatch();
    throw;
  }
  return {};
}

// (queue, runs, rows), then (kernel, tiles, threads) for a launch.
Napi::Value submit(const Call& call) {
  return onQueue(call, [&call](Queue& queue) {
    auto runs = readRuns(call[1].As<Napi::Array>());
    Batch& batch = queue.nextBatch();
    if (call[3].IsUndefined()) {
      require(runs.size() == 1, "one run");
      const Run only = runs.front();
      readBatch(batch, runs, call[2]);
      queue.copy(batch, *only.target, *only.source);
    } else {
      readBatch(batch, runs, call[2]);
      queue.launch(batch, hold<Kernel>(batch, call[3]), toCount(call[4], 1, UINT16_MAX),
                   toThreads(call[5]));
    }
  });
}

PageShape toPageShape(const Call& call) {
  return {toCount(call[2], 1, UINT32_MAX), toThreads(call[3]), toCount(call[4], 1, 32)};
}

// (queue, kernel, tileBytes, threads, group, target, source, ...plan)
Napi::Value submitPages(const Call& call) {
  return onQueue(call, [&call](Queue& queue) {
    Batch& batch = queue.nextBatch();
    const auto& kernel = hold<Kernel>(batch, call[1]);
    const PageShape shape = toPageShape(call);
    const auto& target = hold<GpuMemory>(batch, call[5]);
    const auto& source = hold<GpuMemory>(batch, call[6]);
    const Plan plan(call, 7, target.size, source.size);
    require(plan.count <= UINT16_MAX && plan.pieceBytes <= INT32_MAX,
            "no more than one launch takes");
    queue.launchPages(batch, kernel, shape, target.address, source.address, plan);
  });
}

template <typename Element>
std::pair<const Element*, size_t> toTable(const Napi::Value& value) {
  const Bytes bytes = toBytes(value);
  require(reinterpret_cast<uintptr_t>(bytes.data) % alignof(Element) == 0, "an aligned table");
  return {reinterpret_cast<const Element*>(bytes.data), bytes.size / sizeof(Element)};
}

// Where page 0 lies, if all these pages are inside the memory.
Pointer pagesIn(const GpuMemory& memory, double offset, size_t pageBytes, const uint32_t* pages,
                size_t count) {
  require(offset >= 0 && offset <= static_cast<double>(memory.size), "an offset inside its memory");
  const auto start = static_cast<size_t>(offset);
  require(allBelow(pages, count, (memory.size - start) / pageBytes), "pages inside their memory");
  return memory.address + start;
}

// (queue, kernel, tileBytes, threads, group, pageBytes, runs, indices, ...memories). Each run is
// (targetOffset, sourceOffset, count), for the next two memories and the next 2 * count indices.
Napi::Value submitPageRuns(const Call& call) {
  return onQueue(call, [&call](Queue& queue) {
    constexpr size_t kFirstMemory = 8;
    Batch& batch = queue.nextBatch();
    batch.held.reserve(call.Length());
    const auto& kernel = hold<Kernel>(batch, call[1]);
    const size_t pageBytes = toCount(call[5], 1, INT32_MAX);
    const auto [rows, rowCount] = toTable<double>(call[6]);
    const auto [indices, indexCount] = toTable<uint32_t>(call[7]);
    std::vector<PageRun> runs;
    size_t used = 0;
    for (size_t at = kFirstMemory; at < call.Length(); at += 2) {
      requireInside(3 * runs.size(), 3, rowCount);
      const double* row = rows + 3 * runs.size();
      require(row[2] >= 1 && row[2] <= UINT16_MAX, "a count of pages");
      const auto count = static_cast<size_t>(row[2]);
      requireInside(used, 2 * count, indexCount);
      const uint32_t* to = indices + used;
      const uint32_t* from = to + count;
      runs.push_back({pagesIn(hold<GpuMemory>(batch, call[at]), row[0], pageBytes, to, count),
                      pagesIn(hold<GpuMemory>(batch, call[at + 1]), row[1], pageBytes, from, count),
                      to, from, count});
      used += 2 * count;
    }
    require(used > 0 && used / 2 <= UINT16_MAX, "as much as one launch takes");
    queue.launchPageRuns(batch, kernel, toPageShape(call), pageBytes, runs);
  });
}

// (queue, kernel, target, source, to, from, size)
Napi::Value submitShort(const Call& call) {
  return onQueue(call, [&call](Queue& queue) {
    Batch& batch = queue.nextBatch();
    const auto kernel = fromHandle<Kernel>(call[1]);
    batch.held.reserve(3);
    batch.held.push_back(kernel);
    const auto& target = hold<GpuMemory>(batch, call[2]);
    const auto& source = hold<GpuMemory>(batch, call[3]);
    const size_t to = toSize(call[4]), from = toSize(call[5]), size = toSize(call[6]);
    require(target.data == nullptr, "a target on the GPU");
    requireInside(to, size, target.size);
    requireInside(from, size, source.size);
    batch.pieces.push_back({target.address + to, source.address + from, size});
    queue.launchShort(batch, kernel);
  });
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
  define<hasBatches>(exports, "cudaHasBatches");
  define<submit>(exports, "cudaSubmit");
  define<submitPages>(exports, "cudaSubmitPages");
  define<submitPageRuns>(exports, "cudaSubmitPageRuns");
  define<submitShort>(exports, "cudaSubmitShort");
  define<poll>(exports, "cudaPoll");
  define<waitForQueue>(exports, "cudaWaitForQueue");
});

}  // namespace
}  // namespace hawser::cuda
