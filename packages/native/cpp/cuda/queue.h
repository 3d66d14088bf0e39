#pragma once

#include <chrono>
#include <deque>
#include <vector>

#include "copy/plan.h"
#include "cuda/copy_engine.h"
#include "cuda/memory.h"
#include "cuda/stream.h"

namespace hawser::cuda {

// Pieces that are known to lie inside the memory beside them.
struct Batch {
  std::vector<Piece> pieces;
  std::vector<std::shared_ptr<Resource>> held;
};

// A row of the table of pages.
struct PagePair {
  uint32_t to;
  uint32_t from;
};

// Pages of one pair of allocations, all known to lie inside them.
struct PageRun {
  Pointer target;
  Pointer source;
  const uint32_t* targetPages;
  const uint32_t* sourcePages;
  size_t count;
};

// Each page is cut into tiles. A block has so many threads for one tile of each page in a group.
struct PageShape {
  size_t tileBytes;
  unsigned threads;
  unsigned group;
};

// A stream whose work finishes in order. It holds each copy's memory until the copy is over, so
// nothing that JavaScript releases, and no worker that ends, can pull memory from under the GPU.
class Queue : public Resource {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Queue(const std::shared_ptr<Device>& device) : stream_(device) {}
  ~Queue() override { drain(); }

  // An empty one, which keeps its room from one submission to the next.
  Batch& nextBatch();

  // By the copy engine. If this or a launch throws, the batch must be kept until after `drain`.
  void copy(Batch& batch, const GpuMemory& target, const GpuMemory& source);

  // By copy_pieces(table, to, from, size). A single piece comes in place of the table.
  void launch(Batch& batch, const Kernel& kernel, unsigned tiles, unsigned threads);

  // By copy_pages(table, to, from, pageBytes, tileBytes, count). The batch only holds the memory.
  void launchPages(Batch& batch, const Kernel& kernel, const PageShape& shape, Pointer target,
                   Pointer source, const Plan& plan);

  // By copy_addressed_pages, whose table has two addresses for each page.
  void launchPageRuns(Batch& batch, const Kernel& kernel, const PageShape& shape, size_t pageBytes,
                      const std::vector<PageRun>& runs);

  // By one block of copy_short(to, from, size, flag, serial), which stores its serial in the flag
  // as it ends. That is seen sooner than an event, but vouches only for this GPU's own memory.
  void launchShort(Batch& batch, const std::shared_ptr<Kernel>& kernel);

  // How many more have finished. It waits up to `patience` for the first. If it throws, all that
  // were in flight are over and have failed.
  size_t poll(Clock::duration patience);

  // An event that happens no sooner than the oldest work in flight ends, or null.
  [[nodiscard]] std::shared_ptr<Event> oldest();

  // Returns when the GPU is done with all that it was given.
  void drain() const;

 private:
  struct Work {
    std::vector<std::shared_ptr<Resource>> held;
    std::shared_ptr<Event> event{};
    std::shared_ptr<Pinned> table{};
    // For work with no event: what the flag reaches, and from when to look for a fault instead.
    uint64_t serial = 0;
    Clock::time_point overdue{};
  };

  [[nodiscard]] bool isOver(const Work& work) const;
  void start(const KernelNode& launch) const;
  void startPages(CUfunc_st* entry, const PageShape& shape, std::array<Pointer, 3> addresses,
                  size_t pageBytes, size_t count) const;
  // Work that ends with an event.
  void track(Batch& batch, std::shared_ptr<Pinned> table);
  std::shared_ptr<Event> record();
  // The batch holds it too.
  std::shared_ptr<Pinned> takeTable(Batch& batch, size_t size);
  void recycle(Work& work);

  Stream stream_;
  Batch batch_;
  std::unique_ptr<Pinned> flag_;
  std::unique_ptr<Replay> replay_;
  uint64_t serial_ = 0;
  std::deque<Work> inFlight_;
  std::vector<std::shared_ptr<Event>> events_;
  std::vector<std::shared_ptr<Pinned>> tables_;
  size_t idleTableBytes_ = 0;
};

}  // namespace hawser::cuda
