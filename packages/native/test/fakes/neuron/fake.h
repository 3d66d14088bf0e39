// A strict stand-in for libnrt, with 4 cores. The CPU cannot touch its device memory, a core
// belongs to one process, and a call that overlaps another, or any other misuse, aborts the
// process.
//
//   NEURON_RT_VISIBLE_CORES=2-3   as with the real one
//   FAKE_NRT_HOST=name            processes with the same name share cores; by default none do
//   FAKE_NRT_FAIL=call:status     makes that call fail; several are separated by commas
//   FAKE_NRT_TENSORS=n            only so many allocations fit at once
//   FAKE_LOG=file                 appends the name of every call
#pragma once

#include <atomic>

#include "../strict.h"
#include "neuron/prototypes.h"

using namespace hawser::neuron;

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define DECLARE(result, symbol, parameters) extern "C" result symbol parameters;
HAWSER_NRT_FUNCTIONS(DECLARE)
HAWSER_NRT_OPTIONAL_FUNCTIONS(DECLARE)

// For the fake of a NIC.
extern "C" bool fakeNeuronInitialised();
extern "C" void* fakeNeuronBytes(unsigned long long address, size_t size);

namespace nrt {

constexpr Status kInvalid = 2;
constexpr Status kResource = 4;
constexpr Status kNotEnoughCores = 9;

// Those that nrt_init took.
struct Cores {
  int first = 0;
  int count = 0;
};
const Cores& owned();

class Call {
 public:
  explicit Call(const char* name) : injected(strict::injected("FAKE_NRT_FAIL", name)) {
    strict::expect(!busy_.exchange(true), "two calls to libnrt at once");
    strict::log(name);
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { busy_ = false; }

  const Status injected;

 private:
  static inline std::atomic<bool> busy_ = false;
};

}  // namespace nrt

#define ENTER()                   \
  const nrt::Call call(__func__); \
  if (call.injected != 0) return call.injected
