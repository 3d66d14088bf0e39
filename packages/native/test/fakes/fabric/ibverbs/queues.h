// The lengths of the fake NICs' queues.
#pragma once

#include <cstddef>

namespace efa {

constexpr size_t kQueueDepth = 96;
constexpr size_t kMostCompletions = 1500;
constexpr size_t kMostSharedReceives = 300;

}  // namespace efa
