// Events of ours that stand for a caller's work, which stay good if the caller destroys its own.
// Each call gives nothing where that work is already done.
#include "binding/exports.h"
#include "cuda/stream.h"

namespace hawser::cuda {
namespace {

Napi::Value record(Napi::Env env, const std::shared_ptr<Event>& mark, CUstream_st* stream) {
  const Current current(mark->context);
  HAWSER_CU(cuEventRecord, mark->event, stream);
  return mark->happened() ? Napi::Value() : toHandle(env, mark);
}

// The device settles whose default stream is meant by 0, 1 or 2.
Napi::Value markStream(const Call& call) {
  const auto device = fromHandle<Device>(call[0]);
  auto* stream = toPointer<CUstream_st>(call[1]);
  const Current current(device->context);
  CUctx_st* context = nullptr;
  HAWSER_CU(cuStreamGetCtx, stream, &context);
  return record(call.Env(), std::make_shared<Event>(device, context), stream);
}

// The stream stays until the wait is over, since under compute-sanitizer destroying it blocks.
struct Follower : Event {
  explicit Follower(const std::shared_ptr<Device>& on) : Event(on), own(on) {}
  Stream own;
};

Napi::Value markEvent(const Call& call) {
  const auto device = fromHandle<Device>(call[0]);
  auto* event = toPointer<CUevent_st>(call[1]);
  const Current current(device->context);
  if (isDone(driver().cuEventQuery(event), "cuEventQuery")) return {};
  const auto follower = std::make_shared<Follower>(device);
  HAWSER_CU(cuStreamWaitEvent, follower->own.stream, event, 0);
  return record(call.Env(), follower, follower->own.stream);
}

Napi::Value happened(const Call& call) {
  return Napi::Boolean::New(call.Env(), fromHandle<Event>(call[0])->happened());
}

const Exports kMarks([](Napi::Object exports) {
  define<markStream>(exports, "cudaMarkStream");
  define<markEvent>(exports, "cudaMarkEvent");
  define<happened>(exports, "cudaHappened");
});

}  // namespace
}  // namespace hawser::cuda
