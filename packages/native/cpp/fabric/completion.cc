// A rail's operations, from their posting to their end.
#include <algorithm>
#include <array>

#include "fabric/rail.h"

namespace hawser::fabric {

using Sort = Operation::Sort;

Rail::Found Rail::progress() {
  // Last time's receives go back first, so that they did not delay what they had brought.
  retry();
  std::array<fi_cq_data_entry, 32> entries;
  const ssize_t count = fi_cq_read(nic.completions.get(), entries.data(), entries.size());
  if (count == -FI_EAVAIL) {
    readError();
    return Found::kWork;
  }
  Found found = Found::kNothing;
  for (ssize_t i = 0; i < count; i++) found = std::max(found, complete(entries[i]));
  return found;
}

void Rail::expire(Clock::time_point since) {
  // These concern no operation of ours. If one harms a route, the route runs out of time.
  for (Grown<fi_eq_err_entry> entry; fi_eq_readerr(nic.errors.get(), &entry.known, 0) > 0;) {
    entry = {};
  }
  for (auto& [id, route] : routes_) {
    if (route.unfinished == 0 || route.lastProgress >= since) continue;
    route.lastProgress = Clock::now();
    events_.add(Event::kFailed, id, FI_ETIMEDOUT);
  }
}

Rail::Rest Rail::rest() {
  // Software RMA and a retry make progress only when polled, and no completion announces either.
  if (nic.waitDescriptor < 0 || pulses_ || !blocked_.empty() || !unpostedReceives_.empty()) {
    return Rest::kNap;
  }
  fid* queue = &nic.completions->fid;
  const int result = fi_trywait(nic.fabric.get(), &queue, 1);
  if (result != 0) return result == -FI_EAGAIN ? Rest::kNone : Rest::kNap;
  return posted_ > 0 ? Rest::kUntilDeadline : Rest::kUntilWoken;
}

Rail::Found Rail::complete(const fi_cq_data_entry& entry) {
  auto* operation = static_cast<Operation*>(entry.op_context);
  if ((entry.flags & FI_REMOTE_WRITE) != 0) {
    events_.add(Event::kWritten, static_cast<uint32_t>(entry.data));
    // In this mode a write's data may use up a receive.
    if ((nic.info->mode & FI_RX_CQ_DATA) != 0 && operation != nullptr) {
      unpostedReceives_.push_back(operation);
    }
    return pulses_ ? Found::kPulse : Found::kWork;
  }
  if (operation->sort != Sort::kReceive) {
    finish(*operation, 0, {});
    return Found::kWork;
  }
  unpostedReceives_.push_back(operation);
  if ((entry.flags & FI_REMOTE_CQ_DATA) != 0) {
    events_.add(Event::kWritten, static_cast<uint32_t>(entry.data));
  }
  if (entry.len <= 1) return Found::kPulse;
  events_.add(Event::kPacket, 0, 0, operation->data, std::min(entry.len, operation->size));
  return Found::kWork;
}

void Rail::readError() {
  Grown<fi_cq_err_entry> grown;
  fi_cq_err_entry& entry = grown.known;
  if (fi_cq_readerr(nic.completions.get(), &entry, 0) <= 0 || entry.op_context == nullptr) return;
  auto& operation = *static_cast<Operation*>(entry.op_context);
  if (operation.sort == Sort::kReceive) {
    unpostedReceives_.push_back(&operation);
    return;
  }
  std::string reason = library().strerror(entry.err);
  std::array<char, 512> text{};
  const char* detail = fi_cq_strerror(nic.completions.get(), entry.prov_errno, entry.err_data,
                                      text.data(), text.size() - 1);
  if (entry.prov_errno != 0 && detail != nullptr) reason += std::string("; ") + detail;
  finish(operation, entry.err != 0 ? entry.err : FI_EIO, reason.substr(0, text.size()));
}

void Rail::finish(Operation& operation, int error, const std::string& reason) {
  Route* const route = operation.route;
  if (route != nullptr && operation.posted) posted_--;
  pool_->give(operation);
  if (route == nullptr) return;
  if (operation.sort == Sort::kPulse) route->pulsing = false;
  // Its target has just had a completion, which serves as a pulse.
  if (pulses_ && operation.remoteData) route->lastPulse = Clock::now();
  if (!operation.isAwaited()) return;
  if (--route->unfinished > 0) route->lastProgress = Clock::now();
  if (operation.isTransfer()) {
    events_.add(Event::kDone, operation.id, error, reason.data(), reason.size());
    return;
  }
  if (error != 0) {
    events_.add(Event::kFailed, route->id, error, reason.data(), reason.size());
    events_.add(Event::kUnsent, route->id, 0, operation.data, operation.size);
  }
  if (--route->sends <= kSendsPerRoute / 2 && route->refusedSend) {
    route->refusedSend = false;
    events_.add(Event::kRoom, route->id);
  }
}

}  // namespace hawser::fabric
