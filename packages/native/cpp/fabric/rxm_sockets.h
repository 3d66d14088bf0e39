#pragma once

#include <vector>

#include "fabric/nic.h"
#include "fabric/operation.h"

namespace hawser::fabric {

// Works around crashes in tcp;ofi_rxm, from 1.17 to at least 2.6. When a connection ends amid an
// arriving transfer, tcp may report an error with no context, which rxm follows:
// - In 1.17, amid a read that is closed from above. So its socket is shut first, for tcp to find.
// - Amid a write with remote data, and in 2.6 however it ends. So the rail sends that data apart.
class RxmSockets {
 public:
  explicit RxmSockets(const Nic& nic) : nic_(nic) {}

  // Finds the route's socket, if that is new. Call it when a packet has just been posted.
  void trace(Route& route) const;
  // Call these before the route, or the endpoint, is closed.
  void sever(const Route& route) const { sever(route.socket); }
  void severAccepted() const;

 private:
  void sever(const Socket& socket) const;
  std::vector<Socket> candidatesFor(const Route& route) const;

  const Nic& nic_;
};

}  // namespace hawser::fabric
