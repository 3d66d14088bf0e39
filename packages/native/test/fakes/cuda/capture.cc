// The capture of a graph in the global mode, as far as other calls can spoil it.
#include <utility>

#include "stream.h"

namespace {

constexpr int kGlobal = 0;
constexpr int kRelaxed = 2;
constexpr auto kCaptureInvalidated = static_cast<Result>(901);

thread_local int threadMode = kGlobal;
bool capturing = false;
bool spoiled = false;

}  // namespace

bool fake::spoilsCapture(bool never) {
  const bool spoils = capturing && (never || threadMode != kRelaxed);
  spoiled = spoiled || spoils;
  return spoils;
}

extern "C" Result cuThreadExchangeStreamCaptureMode(int* mode) {
  std::swap(*mode, threadMode);
  return kSuccess;
}

extern "C" Result cuStreamBeginCapture_v2(CUstream_st* /*stream*/, int mode) {
  ENTER();
  fake::expect(mode == kGlobal && !capturing, "a capture that the fake does not know");
  capturing = true;
  spoiled = false;
  return kSuccess;
}

extern "C" Result cuStreamEndCapture(CUstream_st* /*stream*/, CUgraph_st** graph) {
  ENTER();
  fake::expect(std::exchange(capturing, false), "the end of no capture");
  *graph = nullptr;
  return spoiled ? kCaptureInvalidated : kSuccess;
}
