#include <cstdio>
#include <cstdlib>
#include <utility>

#include "fake.h"

namespace {

std::array<std::array<bool, fake::kDevices>, fake::kDevices> enabled{};

}  // namespace

bool fake::hasEnabled(int device, int other) { return enabled.at(device).at(other); }

int fake::deviceAt(int ordinal) {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::string list = visible != nullptr ? visible : "0,1";
  const size_t at = size_t{2} * ordinal;
  const int device = ordinal >= 0 && at < list.size() ? list[at] - '0' : -1;
  return device >= 0 && device < kDevices ? device : -1;
}

int fake::ordinalOf(int device) {
  for (int ordinal = 0; deviceAt(ordinal) >= 0; ordinal++) {
    if (deviceAt(ordinal) == device) return ordinal;
  }
  return -1;
}

bool fake::canReach(int device, int other) {
  return device == other || setting("FAKE_CUDA_PEER_ACCESS", 1) != 0;
}

Result cuDeviceGetCount(int* count) {
  ENTER();
  for (*count = 0; fake::deviceAt(*count) >= 0;) ++*count;
  return kSuccess;
}

Result cuDeviceGet(int* device, int ordinal) {
  ENTER();
  *device = ordinal;
  return fake::deviceAt(ordinal) >= 0 ? kSuccess : fake::kInvalidDevice;
}

Result cuDeviceGetName(char* name, int length, int ordinal) {
  ENTER();
  std::snprintf(name, length, "Fake GPU %d", fake::deviceAt(ordinal));
  return kSuccess;
}

Result cuDeviceGetUuid_v2(Uuid* uuid, int ordinal) {
  ENTER();
  uuid->fill(0xf0 + fake::deviceAt(ordinal));
  return kSuccess;
}

// In capitals, as the real one has it.
Result cuDeviceGetPCIBusId(char* bus, int length, int ordinal) {
  ENTER();
  std::snprintf(bus, length, "0000:%d0:1C.0", fake::deviceAt(ordinal) + 1);
  return kSuccess;
}

Result cuDeviceCanAccessPeer(int* possible, int ordinal, int other) {
  ENTER();
  *possible = ordinal != other && fake::canReach(ordinal, other) ? 1 : 0;
  return kSuccess;
}

Result cuCtxEnablePeerAccess(CUctx_st* other, unsigned flags) {
  ENTER();
  if (flags != 0 || other == fake::current()) return fake::kInvalidValue;
  if (!fake::canReach(fake::current()->device, other->device)) return fake::kNoPeerAccess;
  const bool before = std::exchange(enabled.at(fake::current()->device).at(other->device), true);
  return before ? kPeerAccessAlreadyEnabled : kSuccess;
}
