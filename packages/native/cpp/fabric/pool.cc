#include "fabric/pool.h"

#include <unistd.h>

#include <new>

namespace hawser::fabric {
namespace {

constexpr size_t kPacketsInSlab = 32;

size_t roundUp(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

Operation& takeFrom(std::vector<Operation*>& idle, Operation::Sort sort) {
  Operation& operation = *idle.back();
  idle.pop_back();
  operation.sort = sort;
  return operation;
}

}  // namespace

Operation& Pool::takePacket(Operation::Sort sort) {
  if (packets_.empty()) grow();
  Operation& operation = takeFrom(packets_, sort);
  operation.size = packetBytes_;
  operation.remoteData.reset();
  return operation;
}

Operation& Pool::takeTransfer(Operation::Sort sort) {
  if (transfers_.empty()) transfers_.push_back(&all_.emplace_back());
  return takeFrom(transfers_, sort);
}

void Pool::give(Operation& operation) {
  operation.route = nullptr;
  operation.posted = false;
  (operation.isTransfer() ? transfers_ : packets_).push_back(&operation);
}

void Pool::grow() {
  // Whole pages, since on an old kernel a forked child lacks those that are registered.
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const size_t stride = roundUp(packetBytes_, 64);
  Extent extent;
  extent.size = roundUp(stride * kPacketsInSlab, page);
  decltype(Slab::bytes) bytes(static_cast<uint8_t*>(std::aligned_alloc(page, extent.size)),
                              std::free);
  if (!bytes) throw std::bad_alloc();
  extent.data = bytes.get();
  Registration registration(nic_.domain.get(), *nic_.info->domain_attr, extent);
  const Slab& slab = slabs_.emplace_back(Slab{std::move(bytes), std::move(registration)});
  for (size_t i = 0; i < kPacketsInSlab; i++) {
    Operation& operation = all_.emplace_back();
    operation.data = extent.data + i * stride;
    operation.descriptor = slab.registration.descriptor();
    packets_.push_back(&operation);
  }
}

}  // namespace hawser::fabric
