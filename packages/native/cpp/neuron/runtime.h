#pragma once

#include <mutex>

#include "neuron/prototypes.h"

namespace hawser::neuron {

struct Runtime {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HAWSER_MEMBER(result, symbol, parameters) result(*symbol) parameters = nullptr;
  HAWSER_NRT_FUNCTIONS(HAWSER_MEMBER)
  HAWSER_NRT_OPTIONAL_FUNCTIONS(HAWSER_MEMBER)
#undef HAWSER_MEMBER
};

// Loads libnrt on first use, and throws if it cannot. That claims no core.
const Runtime& runtime();

// Held around every call, since the runtime does not promise that tensors are thread-safe.
std::recursive_mutex& turn();

// Throws with the code NRT_<status>.
void check(Status status, const char* call);

#define HAWSER_NRT(symbol, ...) \
  check((std::lock_guard(turn()), runtime().symbol(__VA_ARGS__)), #symbol)

}  // namespace hawser::neuron
