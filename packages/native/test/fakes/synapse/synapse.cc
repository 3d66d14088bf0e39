// A strict stand-in for libSynapse. Like an application that has allocated already, it holds 8
// buffers of 4 MiB, and as it loads it writes their addresses to the log.
#include <deque>

#include "../strict.h"

namespace {

struct Buffer {
  strict::DeviceMemory memory{size_t{4} << 20};
  int dmaBuf = strict::makeDmaBuf(memory.address(), memory.size);
};

const std::deque<Buffer>& buffers = *[] {
  auto* const all = new std::deque<Buffer>(8);
  for (const Buffer& buffer : *all)
    strict::log("gaudi " + std::to_string(getpid()) + " " +
                std::to_string(buffer.memory.address()));
  return all;
}();

}  // namespace

// The descriptor stays the library's.
extern "C" int hcclLookupDMABuff(uint64_t address, uint64_t size, int* descriptor) {
  for (const auto& [memory, dmaBuf] : buffers) {
    if (address != memory.address() || size > memory.size) continue;
    strict::DmaBufContents contents{};
    strict::expect(pread(dmaBuf, contents.data(), sizeof contents, 0) > 0 && contents[0] == address,
                   "libSynapse's own dma-buf was closed");
    *descriptor = dmaBuf;
    return 0;
  }
  return 4;
}

// For the fake of a NIC.
extern "C" void* fakeSynapseBytes(unsigned long long address, size_t size) {
  for (const Buffer& buffer : buffers) {
    if (uint8_t* bytes = buffer.memory.bytesAt(address, size)) return bytes;
  }
  return nullptr;
}
