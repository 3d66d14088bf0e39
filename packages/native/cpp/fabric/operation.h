#pragma once

#include <sys/types.h>

#include <chrono>
#include <deque>
#include <optional>

#include "fabric/abi.h"

namespace hawser::fabric {

using Clock = std::chrono::steady_clock;

struct Route;

struct Operation {
  // A pulse is a send that only keeps the peer polling. A notice is one that brings a write's data.
  enum class Sort : uint8_t { kReceive, kSend, kPulse, kNotice, kWrite, kRead };

  // First, since a completion gives back its address.
  fi_context2 context{};
  Sort sort = Sort::kReceive;
  uint8_t* data = nullptr;
  size_t size = 0;
  void* descriptor = nullptr;
  // Null for a receive, while it is idle, and once it has been abandoned.
  Route* route = nullptr;
  bool posted = false;

  // For a write or a read.
  uint32_t id = 0;
  uint64_t remoteAddress = 0;
  uint64_t remoteKey = 0;
  std::optional<uint32_t> remoteData;

  bool isTransfer() const { return sort == Sort::kWrite || sort == Sort::kRead; }
  bool isAwaited() const { return sort == Sort::kSend || isTransfer(); }
};

// One of libfabric's. The inode tells it from a later one with the same number.
struct Socket {
  int number = -1;
  ino_t inode = 0;
};

// From one of our NICs to one of a peer's.
struct Route {
  uint32_t id = 0;
  fi_addr_t address = FI_ADDR_NOTAVAIL;
  // Those that were told to try again, and those behind them.
  std::deque<Operation*> waiting;
  // Waiting or posted, and awaited.
  size_t unfinished = 0;
  size_t sends = 0;
  bool refusedSend = false;
  bool pulsing = false;
  Clock::time_point lastProgress;
  Clock::time_point lastPulse;
  // Only for RxmSockets.
  Socket socket;
  Clock::time_point lastTrace;
};

// Gives libfabric's answer.
ssize_t post(fid_ep* endpoint, Operation& operation);

}  // namespace hawser::fabric
