#include "fabric/operation.h"

namespace hawser::fabric {

ssize_t post(fid_ep* endpoint, Operation& operation) {
  void* context = &operation.context;
  if (operation.sort == Operation::Sort::kReceive) {
    return fi_recv(endpoint, operation.data, operation.size, operation.descriptor, FI_ADDR_UNSPEC,
                   context);
  }
  const fi_addr_t peer = operation.route->address;
  const uint64_t data = operation.remoteData.value_or(0);
  if (operation.sort == Operation::Sort::kNotice) {
    return fi_senddata(endpoint, operation.data, operation.size, operation.descriptor, data, peer,
                       context);
  }
  if (!operation.isTransfer()) {
    return fi_send(endpoint, operation.data, operation.size, operation.descriptor, peer, context);
  }
  const iovec local{operation.data, operation.size};
  const fi_rma_iov remote{operation.remoteAddress, operation.size, operation.remoteKey};
  const fi_msg_rma message{&local, &operation.descriptor, 1, peer, &remote, 1, context, data};
  if (operation.sort == Operation::Sort::kRead)
    return fi_readmsg(endpoint, &message, FI_COMPLETION);
  // No other completion says that the bytes can be seen, and nothing else orders writes.
  const uint64_t flags = FI_COMPLETION | FI_DELIVERY_COMPLETE;
  return fi_writemsg(endpoint, &message, operation.remoteData ? flags | FI_REMOTE_CQ_DATA : flags);
}

}  // namespace hawser::fabric
