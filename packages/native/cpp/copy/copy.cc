// Copies between views of host memory, or its handles: (target, source, streaming, ...plan).
#include <sys/uio.h>

#include "binding/background.h"
#include "binding/resource.h"
#include "copy/ordinary.h"
#include "copy/plan.h"
#include "copy/streaming.h"

namespace hawser {
namespace {

// A handle's bytes have no buffer.
Bytes toSide(const Napi::Value& value) {
  if (!value.IsExternal()) return toBytes(value);
  const auto memory = fromHandle<Memory>(value);
  require(memory->data != nullptr, "host memory");
  return {memory->data, memory->size, nullptr};
}

struct Copy {
  explicit Copy(const Call& call)
      : target(toSide(call[0])),
        source(toSide(call[1])),
        streaming(toFlag(call[2])),
        plan(call, 3, target.size, source.size) {}

  void run() const {
    for (size_t i = 0; i < plan.count; i++) {
      uint8_t* to = target.data + plan.start(plan.target, i);
      const uint8_t* from = source.data + plan.start(plan.source, i);
      if (streaming) {
        copyStreaming(to, from, plan.pieceBytes);
      } else {
        copyOrdinary(to, from, plan.pieceBytes);
      }
    }
    if (streaming) finishStreaming();
  }

  Bytes target;
  Bytes source;
  bool streaming;
  Plan plan;
};

// What keeps a view's bytes in place whatever JavaScript does, or null if nothing can. A reference
// is enough for a shared buffer, which can neither be detached nor shrink.
std::shared_ptr<void> pin(const Napi::Value& side) {
  if (side.IsExternal()) return fromHandle<Memory>(side);
  const Napi::Env env = side.Env();
  const Bytes view = toBytes(side);
  if (auto memory = memoryBehind(env, view)) return memory;
  const Napi::Value buffer(env, view.buffer);
  if (buffer.IsArrayBuffer()) return nullptr;
  return std::make_shared<Napi::ObjectReference>(Napi::Persistent(buffer.As<Napi::Object>()));
}

Napi::Value copy(const Call& call) {
  Copy(call).run();
  return {};
}

Napi::Value indicesBelow(const Call& call) {
  const size_t limit = toSize(call[1]);
  const Bytes table = toBytes(call[0]);
  require(reinterpret_cast<uintptr_t>(table.data) % alignof(uint32_t) == 0, "a table of indices");
  const auto* indices = reinterpret_cast<const uint32_t*>(table.data);
  return Napi::Boolean::New(call.Env(), allBelow(indices, table.size / sizeof(uint32_t), limit));
}

Napi::Value isPinned(const Call& call) {
  return Napi::Boolean::New(call.Env(), pin(call[0]) != nullptr);
}

Napi::Value copyInBackground(const Call& call) {
  Copy job(call);
  auto target = pin(call[0]);
  auto source = pin(call[1]);
  require(target && source, "views that cannot be detached");
  return Background::run(call.Env(), [job = std::move(job), target, source] { job.run(); });
}

// Cross-memory attach: (pid, address, local view, whether to write there).
Napi::Value copyAcross(const Call& call) {
  const auto pid = static_cast<pid_t>(toSize(call[0]));
  auto* address = toPointer<uint8_t>(call[1]);
  const Bytes view = toBytes(call[2]);
  const auto move = toFlag(call[3]) ? process_vm_writev : process_vm_readv;
  for (size_t done = 0; done < view.size;) {
    const iovec local{view.data + done, view.size - done};
    const iovec remote{address + done, view.size - done};
    done +=
        static_cast<size_t>(checked(move(pid, &local, 1, &remote, 1, 0), "cross-memory attach"));
  }
  return {};
}

}  // namespace

const Exports kCopies([](Napi::Object exports) {
  define<copy>(exports, "copy");
  define<copyAcross>(exports, "copyAcross");
  define<indicesBelow>(exports, "allBelow");
  define<isPinned>(exports, "isPinned");
  define<copyInBackground>(exports, "copyInBackground");
});

}  // namespace hawser
