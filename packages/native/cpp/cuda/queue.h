#pragma once

#include <deque>
#include <vector>

#include "copy/plan.h"
#include "cuda/memory.h"
#include "cuda/stream.h"

namespace hawser::cuda {

struct Operands {
  std::shared_ptr<GpuMemory> target;
  std::shared_ptr<GpuMemory> source;
};

struct Launch {
  std::shared_ptr<Kernel> kernel;
  unsigned tiles;
  unsigned threads;
};

// A stream whose work finishes in order. It holds each copy's memory until the copy is over, so
// nothing that JavaScript releases, and no worker that ends, can pull memory from under the GPU.
class Queue : public Resource {
 public:
  explicit Queue(std::shared_ptr<Device> device) : stream_(std::move(device)) {}
  ~Queue() override;

  // One piece, by the copy engine.
  void copy(Operands operands, const Plan& plan);

  // All pieces, by one launch of a kernel that takes (target, source, table, pieceBytes), where the
  // table has a target and a source index for each piece.
  void launch(Operands operands, const Plan& plan, const Launch& launch);

  // How many more have finished. If it throws, all that were in flight are over and have failed.
  size_t poll();

  // The event behind the oldest work in flight, or null.
  [[nodiscard]] std::shared_ptr<Event> oldest() const;

 private:
  struct Work {
    Operands operands;
    std::shared_ptr<Event> event;
    std::shared_ptr<GpuMemory> table;
    std::shared_ptr<Kernel> kernel;
  };

  std::shared_ptr<Event> takeEvent();
  std::shared_ptr<GpuMemory> takeTable(size_t size);
  void track(Work work);
  void recycle(Work& work);

  Stream stream_;
  std::deque<Work> inFlight_;
  std::vector<std::shared_ptr<Event>> events_;
  std::vector<std::shared_ptr<GpuMemory>> tables_;
  size_t idleTableBytes_ = 0;
};

}  // namespace hawser::cuda
