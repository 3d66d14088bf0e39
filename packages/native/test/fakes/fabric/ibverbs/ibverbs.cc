// A stand-in for libibverbs, which gives the limits of the fake libfabric's four verbs devices.
//
//   FAKE_VERBS_DEVICES=n   only so many open, as in a container without /dev/infiniband
//   FAKE_VERBS_SHARING=0   they have no shared receive queues
#include "../../strict.h"
#include "queues.h"
#include "verbs/prototypes.h"

struct ibv_device {
  const char* name;
};

struct ibv_context {};

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define DECLARE(result, symbol, parameters) extern "C" result symbol parameters;
HAWSER_VERBS_FUNCTIONS(DECLARE)

ibv_device** ibv_get_device_list(int* count) {
  static std::array<ibv_device, 4> all{{{"mlx5_0"}, {"mlx5_1"}, {"mlx5_2"}, {"mlx5_3"}}};
  *count = std::stoi(strict::setting("FAKE_VERBS_DEVICES", "4"));
  return new ibv_device* [5] { all.data(), &all[1], &all[2], &all[3], nullptr };
}

void ibv_free_device_list(ibv_device** list) { delete[] list; }

const char* ibv_get_device_name(ibv_device* device) { return device->name; }

ibv_context* ibv_open_device(ibv_device* /*device*/) { return new ibv_context; }

int ibv_close_device(ibv_context* context) {
  delete context;
  return 0;
}

int ibv_query_device(ibv_context* /*context*/, ibv_device_attr* into) {
  auto& attributes = *reinterpret_cast<hawser::verbs::Attributes*>(into);
  attributes.maxQueuedWork = efa::kQueueDepth;
  attributes.maxCompletions = efa::kMostCompletions;
  attributes.maxSharedQueues = std::stoi(strict::setting("FAKE_VERBS_SHARING", "1"));
  attributes.maxSharedReceives = efa::kMostSharedReceives;
  return 0;
}
