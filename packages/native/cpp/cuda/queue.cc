#include "cuda/queue.h"

#include <algorithm>
#include <cstring>

namespace hawser::cuda {
namespace {

// Pinning and unpinning take about a millisecond each, so tables are kept, up to this much.
constexpr size_t kMaxIdleTableBytes = size_t{32} << 20;
constexpr size_t kMinTableBytes = size_t{128} << 10;
constexpr std::chrono::microseconds kFlagTime{30};

}  // namespace

Batch& Queue::nextBatch() {
  batch_.pieces.clear();
  batch_.held.clear();
  return batch_;
}

void Queue::copy(Batch& batch) {
  const Current current(stream_.device->context);
  for (const Piece& piece : batch.pieces) {
    HAWSER_CU(cuMemcpyAsync, piece.to, piece.from, piece.size, stream_.stream);
  }
  auto event = record();
  inFlight_.push_back({std::move(batch.held), std::move(event)});
}

void Queue::launch(Batch& batch, const Launch& launch) {
  const Current current(stream_.device->context);
  const size_t count = batch.pieces.size();
  Work work;
  Pointer table = 0;
  Pointer flag = 0;
  batch.held.push_back(launch.kernel);
  if (count > 1) {
    work.table = takeTable(count * sizeof(Piece));
    batch.held.push_back(work.table);
    std::memcpy(work.table->data, batch.pieces.data(), count * sizeof(Piece));
    table = work.table->address;
  } else if (launch.tiles == 1 && launch.resident) {
    if (!flag_) {
      flag_ = std::make_unique<Pinned>(stream_.device, sizeof serial_);
      std::memset(flag_->data, 0, flag_->size);
    }
    flag = flag_->address;
    work.serial = ++serial_;
  }
  Piece& only = batch.pieces.front();
  std::array<void*, 6> parameters{&table, &only.to, &only.from, &only.size, &flag, &work.serial};
  HAWSER_CU(cuLaunchKernel, launch.kernel->function, static_cast<unsigned>(count), launch.tiles, 1,
            launch.threads, 1, 1, 0, stream_.stream, parameters.data(), nullptr);
  if (flag == 0) work.event = record();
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

std::shared_ptr<Event> Queue::record() {
  if (events_.empty()) events_.push_back(std::make_shared<Event>(stream_.device));
  HAWSER_CU(cuEventRecord, events_.back()->event, stream_.stream);
  auto event = std::move(events_.back());
  events_.pop_back();
  return event;
}

std::shared_ptr<Pinned> Queue::takeTable(size_t size) {
  const auto fit = std::find_if(tables_.begin(), tables_.end(),
                                [size](const auto& table) { return table->size >= size; });
  if (fit == tables_.end()) {
    size_t rounded = kMinTableBytes;
    while (rounded < size) rounded *= 2;
    return std::make_shared<Pinned>(stream_.device, rounded);
  }
  auto table = std::move(*fit);
  tables_.erase(fit);
  idleTableBytes_ -= table->size;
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
