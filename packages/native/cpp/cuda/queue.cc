#include "cuda/queue.h"

#include <algorithm>
#include <cstring>

namespace hawser::cuda {
namespace {

// Pinning and unpinning take about a millisecond each, so tables are kept, up to this much.
constexpr size_t kMaxIdleTableBytes = size_t{32} << 20;
constexpr size_t kMinTableBytes = size_t{128} << 10;
constexpr std::chrono::microseconds kFlagTime{30};
// Always the same, since a graph is slower to take another shape than other arguments.
constexpr unsigned kShortThreads = 256;

unsigned partsOf(size_t whole, size_t part) {
  return static_cast<unsigned>((whole + part - 1) / part);
}

}  // namespace

Batch& Queue::nextBatch() {
  batch_.pieces.clear();
  batch_.held.clear();
  return batch_;
}

void Queue::copy(Batch& batch, const GpuMemory& target, const GpuMemory& source) {
  const Current current(stream_.device->context);
  startCopies(batch.pieces, target, source, stream_.stream);
  track(batch, nullptr);
}

void Queue::launch(Batch& batch, const Kernel& kernel, unsigned tiles, unsigned threads) {
  const Current current(stream_.device->context);
  const size_t count = batch.pieces.size();
  auto table = count > 1 ? takeTable(batch, count * sizeof(Piece)) : nullptr;
  if (table) std::memcpy(table->data, batch.pieces.data(), count * sizeof(Piece));
  Pointer rows = table ? table->address : 0;
  Piece& only = batch.pieces.front();
  std::array<void*, 4> parameters{&rows, &only.to, &only.from, &only.size};
  start({kernel.pieces,
         {static_cast<unsigned>(count), tiles, 1},
         {threads, 1, 1},
         0,
         parameters.data()});
  track(batch, std::move(table));
}

void Queue::launchPages(Batch& batch, const Kernel& kernel, const PageShape& shape, Pointer target,
                        Pointer source, const Plan& plan) {
  const Current current(stream_.device->context);
  auto table = takeTable(batch, plan.count * sizeof(PagePair));
  auto* pairs = reinterpret_cast<PagePair*>(table->data);
  for (size_t i = 0; i < plan.count; i++) {
    pairs[i] = {static_cast<uint32_t>(plan.target.page(i)),
                static_cast<uint32_t>(plan.source.page(i))};
  }
  startPages(kernel.pages, shape,
             {table->address, target + plan.target.offset, source + plan.source.offset},
             plan.pieceBytes, plan.count);
  track(batch, std::move(table));
}

void Queue::launchPageRuns(Batch& batch, const Kernel& kernel, const PageShape& shape,
                           size_t pageBytes, const std::vector<PageRun>& runs) {
  const Current current(stream_.device->context);
  size_t total = 0;
  for (const PageRun& run : runs) total += run.count;
  auto table = takeTable(batch, 2 * total * sizeof(Pointer));
  auto* row = reinterpret_cast<Pointer*>(table->data);
  for (const auto [target, source, targetPages, sourcePages, count] : runs) {
    for (size_t i = 0; i < count; i++, row += 2) {
      row[0] = target + targetPages[i] * pageBytes;
      row[1] = source + sourcePages[i] * pageBytes;
    }
  }
  startPages(kernel.addressedPages, shape, {table->address, 0, 0}, pageBytes, total);
  track(batch, std::move(table));
}

void Queue::launchShort(Batch& batch, const std::shared_ptr<Kernel>& kernel) {
  const Current current(stream_.device->context);
  if (!flag_) {
    flag_ = std::make_unique<Pinned>(stream_.device, sizeof serial_);
    std::memset(flag_->data, 0, flag_->size);
  }
  Work work;
  work.serial = ++serial_;
  Pointer flag = flag_->address;
  Piece& only = batch.pieces.front();
  std::array<void*, 5> parameters{&only.to, &only.from, &only.size, &flag, &work.serial};
  const KernelNode launch{
      kernel->shortPiece, {1, 1, 1}, {kShortThreads, 1, 1}, 0, parameters.data()};
  // The graph is changed only between its launches, so that the driver has nothing to wait for.
  if (inFlight_.empty()) {
    if (!replay_ || replay_->kernel != kernel) replay_ = std::make_unique<Replay>(kernel, launch);
    replay_->run(launch, stream_.stream);
  } else {
    start(launch);
  }
  work.overdue = Clock::now() + kFlagTime;
  work.held = std::move(batch.held);
  inFlight_.push_back(std::move(work));
}

size_t Queue::poll(Clock::duration patience) {
  const auto deadline = Clock::now() + patience;
  size_t finished = 0;
  try {
    while (!inFlight_.empty()) {
      if (isOver(inFlight_.front())) {
        recycle(inFlight_.front());
        inFlight_.pop_front();
        finished++;
      } else if (finished > 0 || Clock::now() >= deadline) {
        break;
      }
    }
  } catch (const Failure&) {
    // The next poll meets the fault again.
    if (finished > 0) return finished;
    drain();
    inFlight_.clear();
    throw;
  }
  return finished;
}

std::shared_ptr<Event> Queue::oldest() {
  if (inFlight_.empty()) return nullptr;
  Work& work = inFlight_.front();
  const Current current(stream_.device->context);
  if (!work.event) work.event = record();
  return work.event;
}

void Queue::drain() const {
  const Current current(stream_.device->context);
  driver().cuStreamSynchronize(stream_.stream);
}

bool Queue::isOver(const Work& work) const {
  if (work.serial != 0) {
    const auto* flag = reinterpret_cast<const uint64_t*>(flag_->data);
    if (__atomic_load_n(flag, __ATOMIC_ACQUIRE) >= work.serial) return true;
  }
  if (work.event) return work.event->happened();
  if (Clock::now() < work.overdue) return false;
  const Current current(stream_.device->context);
  return isDone(driver().cuStreamQuery(stream_.stream), "cuStreamQuery");
}

void Queue::start(const KernelNode& launch) const {
  const auto& [function, grid, block, sharedBytes, parameters, unused] = launch;
  HAWSER_CU(cuLaunchKernel, function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
            sharedBytes, stream_.stream, parameters, nullptr);
}

void Queue::startPages(CUfunc_st* entry, const PageShape& shape, std::array<Pointer, 3> addresses,
                       size_t pageBytes, size_t count) const {
  const auto [table, target, source] = addresses;
  std::array<Pointer, 6> values{table, target, source, pageBytes, shape.tileBytes, count};
  std::array<void*, values.size()> parameters{};
  for (size_t i = 0; i < values.size(); i++) parameters[i] = &values[i];
  const unsigned tiles = partsOf(pageBytes, shape.tileBytes);
  const unsigned groups = partsOf(count, shape.group);
  start({entry, {tiles, groups, 1}, {shape.threads, shape.group, 1}, 0, parameters.data()});
}

void Queue::track(Batch& batch, std::shared_ptr<Pinned> table) {
  auto event = record();
  inFlight_.push_back({std::move(batch.held), std::move(event), std::move(table)});
}

std::shared_ptr<Event> Queue::record() {
  if (events_.empty()) events_.push_back(std::make_shared<Event>(stream_.device));
  HAWSER_CU(cuEventRecord, events_.back()->event, stream_.stream);
  auto event = std::move(events_.back());
  events_.pop_back();
  return event;
}

std::shared_ptr<Pinned> Queue::takeTable(Batch& batch, size_t size) {
  const auto fit = std::find_if(tables_.begin(), tables_.end(),
                                [size](const auto& table) { return table->size >= size; });
  std::shared_ptr<Pinned> table;
  if (fit == tables_.end()) {
    size_t rounded = kMinTableBytes;
    while (rounded < size) rounded *= 2;
    table = std::make_shared<Pinned>(stream_.device, rounded);
  } else {
    table = std::move(*fit);
    tables_.erase(fit);
    idleTableBytes_ -= table->size;
  }
  batch.held.push_back(table);
  return table;
}

void Queue::recycle(Work& work) {
  // An event that a thread still waits on must not be recorded again.
  if (work.event.use_count() == 1) events_.push_back(std::move(work.event));
  if (work.table && idleTableBytes_ + work.table->size <= kMaxIdleTableBytes) {
    idleTableBytes_ += work.table->size;
    tables_.push_back(std::move(work.table));
  }
}

}  // namespace hawser::cuda
