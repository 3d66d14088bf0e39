// A PMIx client. Its calls block, so all but the abort run on other threads.
#include <cstdlib>
#include <memory>
#include <string>

#include "binding/arguments.h"
#include "binding/background.h"
#include "pmix/prototypes.h"
#include "pmix/unjoined.h"
#include "posix/shared_library.h"

namespace hawser::pmix {
namespace {

struct Library {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HAWSER_MEMBER(result, name, parameters) result(*name) parameters = nullptr;
  HAWSER_PMIX_FUNCTIONS(HAWSER_MEMBER)
#undef HAWSER_MEMBER
};

const Library& library() {
  static const Library loaded = [] {
    // Global, since its plugins look for its symbols.
    const SharedLibrary shared("PMIX_NO_LIBRARY", {"libpmix.so.2"}, RTLD_GLOBAL);
    Library symbols;
#define HAWSER_LOAD(result, name, parameters) shared.need(symbols.name, #name);
    HAWSER_PMIX_FUNCTIONS(HAWSER_LOAD)
#undef HAWSER_LOAD
    return symbols;
  }();
  return loaded;
}

void check(Status status, const std::string& call) {
  if (status == kSuccess) return;
  throw Failure("PMIX_FAILED", call + ": " + library().PMIx_Error_string(status));
}

#define HAWSER_PMIX(name, ...) check(library().name(__VA_ARGS__), #name)

// PMIx has one client in a process.
Process self;

std::string toText(const Napi::Value& value) { return value.As<Napi::String>().Utf8Value(); }

Napi::Value start(const Call& call) {
  return Unjoined::run(call.Env(), [] {
    HAWSER_PMIX(PMIx_Init, reinterpret_cast<pmix_proc*>(&self), nullptr, 0);
    return std::to_string(self.rank);
  });
}

Napi::Value publish(const Call& call) {
  return Background::run(call.Env(), [key = toText(call[0]), text = toText(call[1])]() mutable {
    Value value{kString, {text.data()}};
    HAWSER_PMIX(PMIx_Put, kGlobalScope, key.c_str(), reinterpret_cast<pmix_value*>(&value));
    check(library().PMIx_Commit(), "PMIx_Commit");
  });
}

// It collects nothing: a value from another host is fetched when somebody asks for it.
Napi::Value fence(const Call& call) {
  return Unjoined::run(call.Env(), [] {
    HAWSER_PMIX(PMIx_Fence, nullptr, 0, nullptr, 0);
    return std::string();
  });
}

Napi::Value lookUp(const Call& call) {
  const auto rank = call[1].IsUndefined() ? kWholeJob : static_cast<uint32_t>(toSize(call[1]));
  return Unjoined::run(call.Env(), [rank, key = toText(call[0])] {
    Process owner = self;
    owner.rank = rank;
    pmix_value* given = nullptr;
    HAWSER_PMIX(PMIx_Get, reinterpret_cast<pmix_proc*>(&owner), key.c_str(), nullptr, 0, &given);
    const std::unique_ptr<Value, void (*)(void*)> value(reinterpret_cast<Value*>(given), free);
    require(value != nullptr, "a value");
    if (value->type == kUint32) return std::to_string(value->data.uint32);
    require(value->type == kString && value->data.string != nullptr, "a string or a count");
    const std::unique_ptr<char, void (*)(void*)> text(value->data.string, free);
    return std::string(text.get());
  });
}

Napi::Value finish(const Call& call) {
  return Background::run(call.Env(), [] { HAWSER_PMIX(PMIx_Finalize, nullptr, 0); });
}

Napi::Value abortJob(const Call& call) {
  HAWSER_PMIX(PMIx_Abort, static_cast<int>(toSize(call[0])), toText(call[1]).c_str(), nullptr, 0);
  return {};
}

const Exports kExports([](Napi::Object exports) {
  define<start>(exports, "pmixStart");
  define<publish>(exports, "pmixPublish");
  define<fence>(exports, "pmixFence");
  define<lookUp>(exports, "pmixLookUp");
  define<finish>(exports, "pmixFinish");
  define<abortJob>(exports, "pmixAbort");
});

}  // namespace
}  // namespace hawser::pmix
