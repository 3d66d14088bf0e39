// What the fakes of libfabric, libnrt and libSynapse have in common.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace strict {

inline void expect(bool condition, const char* rule) {
  if (condition) return;
  std::fprintf(stderr, "A fake library was misused: %s\n", rule);
  std::abort();
}

inline std::string setting(const char* name, const char* fallback = "") {
  const char* value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

// The code that a variable of the form call:code,call:code gives to this call, or 0.
inline int injected(const char* variable, const std::string& call) {
  const std::string list = "," + setting(variable);
  const size_t at = list.find("," + call + ":");
  return at == std::string::npos ? 0 : std::stoi(list.substr(at + call.size() + 2));
}

// Appends to the file that FAKE_LOG names. The fakes share it, so it shows the order of calls.
inline void log(const std::string& line) {
  const char* path = std::getenv("FAKE_LOG");
  if (path == nullptr) return;
  const int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  dprintf(file, "%s\n", line.c_str());
  close(file);
}

// As in the fake libcuda, a dma-buf is a file that holds its range's address and size.
using DmaBufContents = std::array<uint64_t, 2>;

inline int makeDmaBuf(uint64_t address, uint64_t size) {
  const DmaBufContents contents{address, size};
  const int file = memfd_create("fake-dma-buf", MFD_CLOEXEC);
  expect(write(file, contents.data(), sizeof contents) > 0, "no room for a dma-buf");
  return file;
}

// Its address faults, and its bytes are elsewhere.
class DeviceMemory {
 public:
  explicit DeviceMemory(size_t size)
      : size(size), guard_(map(PROT_NONE)), bytes_(map(PROT_READ | PROT_WRITE)) {}
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  ~DeviceMemory() {
    munmap(guard_, size);
    munmap(bytes_, size);
  }

  uint64_t address() const { return reinterpret_cast<uintptr_t>(guard_); }

  // Null unless the range lies inside.
  uint8_t* bytesAt(uint64_t start, size_t length) const {
    const uint64_t offset = start - address();
    return offset <= size && length <= size - offset ? bytes_ + offset : nullptr;
  }

  const size_t size;

 private:
  uint8_t* map(int protection) const {
    void* mapped =
        mmap(nullptr, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    expect(mapped != MAP_FAILED, "no room for the fake's own mapping");
    return static_cast<uint8_t*>(mapped);
  }

  uint8_t* guard_;
  uint8_t* bytes_;
};

}  // namespace strict
