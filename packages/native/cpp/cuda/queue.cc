#include "cuda/queue.h"

#include <algorithm>
#include <climits>

namespace hawser::cuda {
namespace {

// Pinning and unpinning take about a millisecond each, so tables are kept, up to this much.
constexpr size_t kMaxIdleTableBytes = size_t{32} << 20;
constexpr size_t kMinTableBytes = size_t{64} << 10;

}  // namespace

Queue::~Queue() {
  const Current current(stream_.device->context);
  driver().cuStreamSynchronize(stream_.stream);
}

void Queue::copy(Operands operands, const Plan& plan) {
  require(plan.count == 1, "one piece");
  const Current current(stream_.device->context);
  auto event = takeEvent();
  HAWSER_CU(cuMemcpyAsync, operands.target->address + plan.start(plan.target, 0),
            operands.source->address + plan.start(plan.source, 0), plan.pieceBytes, stream_.stream);
  track({std::move(operands), std::move(event), nullptr, nullptr});
}

void Queue::launch(Operands operands, const Plan& plan, const Launch& launch) {
  require(plan.count <= INT_MAX, "fewer than 2^31 pages");
  const Current current(stream_.device->context);
  auto event = takeEvent();
  auto table = takeTable(plan.count * 2 * sizeof(uint32_t));
  auto* entries = reinterpret_cast<uint32_t*>(table->data);
  for (size_t i = 0; i < plan.count; i++) {
    entries[2 * i] = static_cast<uint32_t>(plan.target.page(i));
    entries[2 * i + 1] = static_cast<uint32_t>(plan.source.page(i));
  }
  Pointer target = operands.target->address + plan.target.offset;
  Pointer source = operands.source->address + plan.source.offset;
  Pointer indices = table->address;
  Pointer pieceBytes = plan.pieceBytes;
  std::array<void*, 4> parameters{&target, &source, &indices, &pieceBytes};
  HAWSER_CU(cuLaunchKernel, launch.kernel->function, static_cast<unsigned>(plan.count),
            launch.tiles, 1, launch.threads, 1, 1, 0, stream_.stream, parameters.data(), nullptr);
  track({std::move(operands), std::move(event), std::move(table), launch.kernel});
}

size_t Queue::poll() {
  const Current current(stream_.device->context);
  size_t finished = 0;
  for (; !inFlight_.empty(); finished++) {
    const Result result = driver().cuEventQuery(inFlight_.front().event->event);
    if (result == kNotReady) break;
    if (result != kSuccess) {
      if (finished > 0) break;
      driver().cuStreamSynchronize(stream_.stream);
      inFlight_.clear();
      check(result, "cuEventQuery");
    }
    recycle(inFlight_.front());
    inFlight_.pop_front();
  }
  return finished;
}

std::shared_ptr<Event> Queue::oldest() const {
  return inFlight_.empty() ? nullptr : inFlight_.front().event;
}

std::shared_ptr<Event> Queue::takeEvent() {
  if (events_.empty()) return std::make_shared<Event>(stream_.device->context);
  auto event = std::move(events_.back());
  events_.pop_back();
  return event;
}

std::shared_ptr<GpuMemory> Queue::takeTable(size_t size) {
  const auto fit = std::find_if(tables_.begin(), tables_.end(),
                                [size](const auto& table) { return table->size >= size; });
  if (fit == tables_.end()) {
    size_t rounded = kMinTableBytes;
    while (rounded < size) rounded *= 2;
    return allocatePinned(stream_.device, rounded);
  }
  auto table = std::move(*fit);
  tables_.erase(fit);
  idleTableBytes_ -= table->size;
  return table;
}

// Work that cannot be tracked is waited for, so that a failure never leaves a copy running.
void Queue::track(Work work) {
  const Result result = driver().cuEventRecord(work.event->event, stream_.stream);
  if (result != kSuccess) driver().cuStreamSynchronize(stream_.stream);
  check(result, "cuEventRecord");
  inFlight_.push_back(std::move(work));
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
