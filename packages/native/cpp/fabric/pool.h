#pragma once

#include <cstdlib>
#include <deque>
#include <vector>

#include "fabric/nic.h"
#include "fabric/operation.h"
#include "fabric/registration.h"

namespace hawser::fabric {

// One NIC's operations. It grows with need, and frees nothing while the endpoint is open.
class Pool {
 public:
  Pool(const Nic& nic, size_t packetBytes) : nic_(nic), packetBytes_(packetBytes) {}

  // With a registered buffer of its own.
  Operation& takePacket(Operation::Sort sort);
  Operation& takeTransfer(Operation::Sort sort);
  void give(Operation& operation);

  std::deque<Operation>& all() { return all_; }
  size_t packetBytes() const { return packetBytes_; }

 private:
  struct Slab {
    std::unique_ptr<uint8_t, decltype(&std::free)> bytes;
    Registration registration;
  };

  void grow();

  const Nic& nic_;
  const size_t packetBytes_;
  std::deque<Slab> slabs_;
  std::deque<Operation> all_;
  std::vector<Operation*> packets_;
  std::vector<Operation*> transfers_;
};

}  // namespace hawser::fabric
