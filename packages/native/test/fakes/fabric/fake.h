// A strict stand-in for libfabric's efa and verbs;ofi_rxm, with four NICs, between processes of one
// host.
// It reorders, says "try again", completes nothing for a dead peer, and leaves writes to a device
// on the bus for a while. Any misuse aborts the process.
//
//   FAKE_FABRIC_VERSION=1.17    2.6 by default
//   FAKE_FABRIC_RDMA=none|read  what the NICs can do; by default they write too
//   FAKE_FABRIC_P2P=0           CUDA memory registers, but with a key that no NIC knows
//   FAKE_FABRIC_FAIL=what:errno fails `dmabuf`, `plain` or `close` for device memory, or `enable`
//   FAKE_FABRIC_PINNED=bytes    the limit on registered memory
//   FAKE_FABRIC_CUT=file        while it exists nothing leaves. It may hold an errno that fails
//   each
//                               operation; then the one NIC that is cut, or -1; then 1 if a write
//                               that has failed lands once the file is gone, or 2 if a send is
//                               acknowledged and lost
//   FAKE_LOG=file               appends what is asked for, registered and transferred
#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <random>
#include <set>
#include <type_traits>
#include <vector>

#include "../strict.h"
#include "fabric/abi.h"
#include "ibverbs/queues.h"

namespace efa {

using strict::expect;
using Address = std::array<char, 32>;
using Bytes = std::vector<uint8_t>;
using Clock = std::chrono::steady_clock;

constexpr size_t kMtu = 8928;
constexpr size_t kMaxRma = size_t{1} << 19;

std::mutex& mutex();
bool canRead();
bool canWrite();

// A number in the environment, as it was at the first fi_getinfo.
size_t variable(const char* name, size_t fallback);

// Whether libfabric found this kind of memory at its first fi_getinfo.
void findDevices(bool verbs);
bool isInitialised(fi_hmem_iface iface);

struct Region;
struct Endpoint;

struct Domain : fid_domain {
  std::string name;
  int nic = 0;
  bool verbs = false;
  bool direct = false;
  bool deviceMemory = false;
  uint32_t version = 0;
  std::map<uint64_t, Region*> regions;
  Endpoint* endpoint = nullptr;
  int children = 0;
};

struct Region : fid_mr {
  Domain* domain = nullptr;
  uint64_t address = 0;
  size_t size = 0;
  uint64_t access = 0;
  fi_hmem_iface iface = FI_HMEM_SYSTEM;
  // The descriptor that it was registered by, or -1.
  int dmaBuf = -1;
  // More than one only through the cache of verbs.
  int holders = 1;

  bool allows(uint64_t start, size_t length, uint64_t wanted) const {
    return (access & wanted) != 0 && start - address <= size && length <= size - (start - address);
  }
  // Aborts if the memory is gone.
  uint8_t* bytes(uint64_t start, size_t length) const;
};

struct Peers : fid_av {
  Domain* domain = nullptr;
  std::map<fi_addr_t, Address> known;
  // With verbs, those whose connections have been closed.
  std::set<Address> severed;
  fi_addr_t next = 0;
};

struct Completions : fid_cq {
  Domain* domain = nullptr;
  size_t capacity = 0;
  int waitDescriptor = -1;
  bool armed = false;
  std::deque<fi_cq_err_entry> entries;
};

// A datagram holds several of these, each followed by `carried` bytes.
struct Header {
  enum class Type : uint8_t { kSend, kWrite, kRead, kData, kAck };
  Type type = Type::kSend;
  bool last = true;
  bool hasData = false;
  // Of the sender: whether its NIC expects a write's data to take no receive.
  bool unsolicited = false;
  // Whether a NIC that cannot write would have the target read it, rather than copy it.
  bool longWrite = false;
  int error = 0;
  uint32_t data = 0;
  uint64_t id = 0;
  uint64_t key = 0;
  uint64_t address = 0;
  size_t offset = 0;
  size_t carried = 0;
  size_t length = 0;
  Address from{};
};

// Something that was posted. The local memory is named by its key, since that can be closed.
struct Work {
  Header header;
  Address to{};
  void* context = nullptr;
  uint64_t flags = 0;
  uint64_t localKey = 0;
  uint64_t localAddress = 0;
};

struct Endpoint : fid_ep {
  Domain* domain = nullptr;
  Peers* peers = nullptr;
  Completions* completions = nullptr;
  bool hasEventQueue = false;
  bool enabled = false;
  bool takesReceiveForData = false;
  bool unsolicited = false;
  int socket = -1;
  Address address{};
  std::minstd_rand random;
  uint64_t lastId = 0;

  std::deque<Work> receives;
  std::vector<Work> unstarted;
  std::map<uint64_t, Work> started;
  std::map<Address, std::deque<Bytes>> outgoing;
  // Those that need a receive.
  std::deque<std::pair<Header, Bytes>> unmatched;
  struct Posted {
    Region* region;
    uint64_t address;
    Bytes bytes;
  };
  std::deque<Posted> onTheBus;
  Clock::time_point busDrainsAt;

  // All of the NIC's work is done here.
  void progress();
  void drainBus();
  void complete(const Work& work, int error, size_t length = 0, uint64_t data = 0);
  void emit(const Address& to, Header header, const uint8_t* payload = nullptr, size_t size = 0);
  void serve(const Header& header, const uint8_t* payload, size_t size);
  // Null once it has been deregistered.
  uint8_t* localBytes(const Work& work) const;
};

// Has the NICs look for work, as nobody polls a queue that is waited on.
void ringDoorbell();
void setWorking(Endpoint& endpoint, bool wanted);
int openEndpoint(fid_domain* domain, fi_info* info, fid_ep** endpoint, void* context);
int registerRegion(fid* domain, const fi_mr_attr* attributes, uint64_t flags, fid_mr** region);

// A table of operations, of which all but those that `fill` sets are null.
template <typename Table, typename Fill>
Table* tableOf(Fill fill) {
  static Table table = [&] {
    Table made{};
    made.size = sizeof made;
    fill(made);
    return made;
  }();
  return &table;
}

template <typename Object>
Object& as(void* object) {
  return *static_cast<Object*>(object);
}

// The operations of a domain's object that needs only to be deleted.
template <typename Object>
fi_ops* childOps() {
  return tableOf<fi_ops>([](fi_ops& ops) {
    ops.close = [](fid* self) {
      const std::lock_guard lock(mutex());
      Domain& domain = *as<Object>(self).domain;
      expect(domain.endpoint == nullptr, "closed while an endpoint was bound to it");
      domain.children--;
      if constexpr (std::is_same_v<Object, Completions>) close(as<Object>(self).waitDescriptor);
      delete &as<Object>(self);
      return 0;
    };
  });
}

}  // namespace efa
