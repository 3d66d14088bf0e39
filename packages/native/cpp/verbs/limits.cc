// How long each RDMA device's queues may be, which libfabric neither tells nor heeds.
#include <memory>

#include "binding/exports.h"
#include "posix/shared_library.h"
#include "verbs/prototypes.h"

namespace hawser::verbs {
namespace {

struct Library {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HAWSER_VERBS_MEMBER(result, symbol, parameters) result(*symbol) parameters = nullptr;
  HAWSER_VERBS_FUNCTIONS(HAWSER_VERBS_MEMBER)
#undef HAWSER_VERBS_MEMBER
};

Library load() {
  const SharedLibrary library("VERBS_NO_LIBRARY", {"libibverbs.so.1"});
  Library loaded;
#define HAWSER_VERBS_LOAD(result, symbol, parameters) library.need(loaded.symbol, #symbol);
  HAWSER_VERBS_FUNCTIONS(HAWSER_VERBS_LOAD)
#undef HAWSER_VERBS_LOAD
  return loaded;
}

Napi::Value verbsLimits(const Call& call) {
  static const Library ibv = load();
  auto list = Napi::Array::New(call.Env());
  int count = 0;
  const std::unique_ptr<ibv_device*[], void (*)(ibv_device**)> devices(
      ibv.ibv_get_device_list(&count), ibv.ibv_free_device_list);
  for (int i = 0; devices && i < count; i++) {
    const std::unique_ptr<ibv_context, int (*)(ibv_context*)> context(
        ibv.ibv_open_device(devices[i]), ibv.ibv_close_device);
    Attributes attributes{};
    auto* const into = reinterpret_cast<ibv_device_attr*>(&attributes);
    if (!context || ibv.ibv_query_device(context.get(), into) != 0) continue;
    auto limits = Napi::Object::New(call.Env());
    limits.Set("name", ibv.ibv_get_device_name(devices[i]));
    limits.Set("completions", attributes.maxCompletions);
    limits.Set("sends", attributes.maxQueuedWork);
    limits.Set("sharedReceives", attributes.maxSharedQueues > 0 ? attributes.maxSharedReceives : 0);
    list.Set(list.Length(), limits);
  }
  return list;
}

const Exports kVerbs([](Napi::Object exports) { define<verbsLimits>(exports, "verbsLimits"); });

}  // namespace
}  // namespace hawser::verbs
