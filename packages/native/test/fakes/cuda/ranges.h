// The address space. Device memory is a memfd. Its address is in an arena that faults, and its
// bytes lie at the same offset in a second arena.
#pragma once

#include <sys/types.h>

#include <map>
#include <memory>

#include "fake.h"

namespace fake {

constexpr size_t kGranule = size_t{2} << 20;

struct Physical {
  Physical(int descriptor, int device);
  Physical(const Physical&) = delete;
  Physical& operator=(const Physical&) = delete;
  ~Physical();

  // What another process opens it by.
  struct Ticket {
    pid_t pid;
    int descriptor;
    ino_t inode;
    Pointer address;
  };
  [[nodiscard]] IpcHandle ticket(Pointer address = 0) const;

  // Each gives null on failure.
  static std::shared_ptr<Physical> create(size_t size, int device);
  static std::shared_ptr<Physical> adopt(int descriptor);
  static std::shared_ptr<Physical> open(const IpcHandle& handle);

  const int descriptor;
  const int device;
  size_t size = 0;
  ino_t inode = 0;
  bool exportable = false;
};

enum class Origin { kAllocated, kManaged, kPooled, kOpened, kChunk, kPinned, kRegistered };

struct Range : Counted {
  Origin origin{};
  size_t size = 0;
  uint8_t* data = nullptr;
  std::shared_ptr<Physical> physical;
  uint64_t bufferId = 0;
  // One bit for each device whose kernels can reach it.
  unsigned access = 0;
  int opens = 1;
  // For a mapping, what it was opened by.
  Physical::Ticket ticket{};
  bool readOnly = false;
  CUmemPoolHandle_st* pool = nullptr;
};

using Ranges = std::map<Pointer, Range>;
Ranges& ranges();
Ranges::iterator containing(Pointer pointer);

// Copies for a kernel on that device, or with -1 for an engine that reaches everything.
void move(Pointer to, Pointer from, size_t size, int device);

Pointer reserve(size_t size);
void unreserve(Pointer pointer);
bool isReserved(Pointer pointer, size_t size);

Range& map(Pointer pointer, Origin origin, const std::shared_ptr<Physical>& physical);
void unmap(Pointer pointer);

// Reserves and maps, for the current device.
Result add(Pointer* pointer, Origin origin, const std::shared_ptr<Physical>& physical);

}  // namespace fake
