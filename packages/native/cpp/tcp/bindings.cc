// Rails for JavaScript. src/tcp.ts describes each function.
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/mman.h>

#include <limits>

#include "binding/exports.h"
#include "copy/plan.h"
#include "tcp/client.h"
#include "tcp/server.h"
#include "tcp/thread.h"

namespace hawser::tcp {
namespace {

struct BellHandle : Resource {
  const std::shared_ptr<Bell> bell = std::make_shared<Bell>();
};

struct ThreadHandle : Resource {
  Thread thread;
};

struct Staging : Memory {
  explicit Staging(size_t length) {
    void* start = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    checked(start == MAP_FAILED ? -1 : 0, "mmap");
    data = static_cast<uint8_t*>(start);
    address = reinterpret_cast<uintptr_t>(start);
    size = length;
  }
  ~Staging() override { munmap(data, size); }
};

// Only the event loop holds these, so a thread never joins itself.
struct RailHandle : Resource {
  RailHandle(std::shared_ptr<ThreadHandle> owner, std::shared_ptr<Rail> rail)
      : owner(std::move(owner)), rail(std::move(rail)) {
    this->owner->thread.add(this->rail);
  }
  ~RailHandle() override {
    owner->thread.remove(*rail);
    if (auto* client = dynamic_cast<Client*>(rail.get())) client->dropJobs();
  }

  template <typename Kind>
  Kind& as() {
    auto* end = dynamic_cast<Kind*>(rail.get());
    require(end != nullptr, "the other end of a rail");
    return *end;
  }

  const std::shared_ptr<ThreadHandle> owner;
  const std::shared_ptr<Rail> rail;
};

template <typename Number>
Number toNumber(const Napi::Value& value) {
  const size_t number = toSize(value);
  require(number <= std::numeric_limits<Number>::max(), "a smaller number");
  return static_cast<Number>(number);
}

std::shared_ptr<Memory> toHostMemory(const Napi::Value& value) {
  auto memory = fromHandle<Memory>(value);
  require(memory->data != nullptr, "host memory");
  return memory;
}

template <typename Values>
Napi::Value toNumbers(Napi::Env env, const Values& values) {
  auto array = Napi::Array::New(env);
  uint32_t at = 0;
  for (const auto& value : values) array.Set(at++, static_cast<double>(value));
  return array;
}

template <typename Kind>
Napi::Value create(const Call& call) {
  return toHandle(call.Env(), std::make_shared<Kind>());
}

Napi::Value allocate(const Call& call) {
  return toHandle(call.Env(), std::make_shared<Staging>(toSize(call[0])));
}

Napi::Value bellDescriptor(const Call& call) {
  return toHandle(call.Env(), fromHandle<BellHandle>(call[0])->bell->descriptor);
}

Napi::Value takeNews(const Call& call) {
  return toNumbers(call.Env(), fromHandle<BellHandle>(call[0])->bell->take());
}

Napi::Value ringAtNextWrite(const Call& call) {
  fromHandle<BellHandle>(call[0])->bell->ringAtNextWrite();
  return {};
}

Napi::Value expose(const Call& call) {
  auto memory = toHostMemory(call[2]);
  const size_t offset = toSize(call[3]), size = toSize(call[4]);
  requireInside(offset, size, memory->size);
  auto exposure = std::make_shared<Exposure>(std::move(memory), offset, size, toFlag(call[5]));
  exposure->counted = toFlag(call[6]);
  fromHandle<Exposures>(call[0])->set(toNumber<uint32_t>(call[1]), std::move(exposure));
  return {};
}

Napi::Value withdraw(const Call& call) {
  fromHandle<Exposures>(call[0])->set(toNumber<uint32_t>(call[1]), nullptr);
  return {};
}

Napi::Value countServed(const Call& call) {
  return toNumbers(call.Env(), fromHandle<Exposures>(call[0])->counts);
}

Napi::Value startRail(const Call& call) {
  auto thread = fromHandle<ThreadHandle>(call[0]);
  const auto bell = fromHandle<BellHandle>(call[1])->bell;
  const uint64_t number = toSize(call[2]);
  require(number > 0, "a rail's number");
  const auto socket = duplicate(toNumber<int>(call[3]));
  std::shared_ptr<Rail> rail;
  if (call[4].IsUndefined()) {
    rail = std::make_shared<Client>(number, socket, bell);
  } else {
    rail = std::make_shared<Server>(number, socket, bell, fromHandle<Exposures>(call[4]));
  }
  return toHandle(call.Env(), std::make_shared<RailHandle>(std::move(thread), std::move(rail)));
}

Napi::Value post(const Call& call) {
  constexpr size_t kAnySize = size_t{1} << 53U;
  const auto handle = fromHandle<RailHandle>(call[0]);
  auto& client = handle->as<Client>();
  Client::Job job;
  job.isPut = toFlag(call[1]);
  job.memory = toHostMemory(call[3]);
  const size_t own = job.memory->size;
  Plan plan(call, 4, job.isPut ? kAnySize : own, job.isPut ? own : kAnySize);
  require(plan.count <= kMaxPages && plan.pieceBytes <= kMaxBytes / plan.count, "a shorter plan");
  const size_t size = plan.count * plan.pieceBytes;
  Side& near = job.isPut ? plan.source : plan.target;
  const Side& far = job.isPut ? plan.target : plan.source;
  const size_t length = kExtentBytes + 4 * far.pages.size() + (job.isPut ? size : 0);
  Header{length, job.isPut ? Type::put : Type::longGet, 0}.appendTo(job.head);
  append(job.head, toNumber<uint32_t>(call[2]));
  append(job.head, static_cast<uint32_t>(far.pages.empty() ? size : plan.pieceBytes));
  append(job.head, static_cast<double>(far.offset));
  append(job.head, static_cast<uint32_t>(far.pages.size()));
  for (const uint32_t page : far.pages) append(job.head, page);
  job.cursor = {job.memory->data + near.offset, plan.pieceBytes, std::move(near.pages), size};
  if (client.post(std::move(job))) handle->owner->thread.prod(client);
  return {};
}

Napi::Value takeAnswers(const Call& call) {
  return toNumbers(call.Env(), fromHandle<RailHandle>(call[0])->as<Client>().takeAnswers());
}

Napi::Value faultOf(const Call& call) {
  const Rail::Fault* fault = fromHandle<RailHandle>(call[0])->rail->fault();
  if (fault == nullptr) return {};
  auto result = Napi::Object::New(call.Env());
  result.Set("message", fault->message);
  result.Set("malformed", fault->malformed);
  return result;
}

Napi::Value stopServer(const Call& call) {
  const auto handle = fromHandle<RailHandle>(call[0]);
  auto& server = handle->as<Server>();
  handle->owner->thread.remove(server);
  auto outcomes = Napi::Array::New(call.Env());
  for (const auto& [index, declined, word] : server.outcomes) {
    auto outcome = Napi::Array::New(call.Env());
    outcome.Set(0U, static_cast<double>(index));
    if (!declined) outcome.Set(1U, std::to_string(word));
    outcomes.Set(outcomes.Length(), outcome);
  }
  auto result = Napi::Object::New(call.Env());
  result.Set("finished", static_cast<double>(server.finished));
  result.Set("outcomes", outcomes);
  return result;
}

Napi::Value setPatience(const Call& call) {
  const int limit = toNumber<int>(call[1]);
  checked(setsockopt(toNumber<int>(call[0]), IPPROTO_TCP, TCP_USER_TIMEOUT, &limit, sizeof limit),
          "setsockopt");
  return {};
}

const Exports kRails([](Napi::Object exports) {
  define<create<BellHandle>>(exports, "tcpCreateBell");
  define<create<ThreadHandle>>(exports, "tcpCreateThread");
  define<create<Exposures>>(exports, "tcpCreateExposures");
  define<allocate>(exports, "tcpAllocate");
  define<bellDescriptor>(exports, "tcpBellDescriptor");
  define<takeNews>(exports, "tcpTakeNews");
  define<ringAtNextWrite>(exports, "tcpRingAtNextWrite");
  define<expose>(exports, "tcpExpose");
  define<withdraw>(exports, "tcpWithdraw");
  define<countServed>(exports, "tcpCountServed");
  define<startRail>(exports, "tcpStartRail");
  define<post>(exports, "tcpPost");
  define<takeAnswers>(exports, "tcpTakeAnswers");
  define<faultOf>(exports, "tcpFaultOf");
  define<stopServer>(exports, "tcpStopServer");
  define<setPatience>(exports, "tcpSetPatience");
});

}  // namespace
}  // namespace hawser::tcp
