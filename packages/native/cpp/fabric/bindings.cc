// For JavaScript: an open fabric. Each call starts with its handle, and most then with a rail.
#include "binding/exports.h"
#include "fabric/fabric.h"

namespace hawser::fabric {
namespace {

// FI_HMEM_SYNAPSEAI, which older headers lack.
constexpr uint32_t kLastHmemIface = 5;

uint32_t toId(const Napi::Value& value) { return value.As<Napi::Number>().Uint32Value(); }

template <Napi::Value (*function)(const Call&, Fabric&)>
Napi::Value locked(const Call& call) {
  const auto fabric = fromHandle<Fabric>(call[0]);
  const std::lock_guard lock(fabric->mutex);
  return function(call, *fabric);
}

Rail& railOf(const Call& call, Fabric& fabric) { return fabric.rail(toId(call[1])); }

Napi::Value start(const Call& call, Fabric& fabric) {
  railOf(call, fabric).start(toSize(call[2]), toSize(call[3]), toFlag(call[4]));
  fabric.expectWork();
  return {};
}

Napi::Value addRoute(const Call& call, Fabric& fabric) {
  railOf(call, fabric).addRoute(toId(call[2]), toBytes(call[3]));
  return {};
}

Napi::Value isBusy(const Call& call, Fabric& fabric) {
  return Napi::Boolean::New(call.Env(), railOf(call, fabric).isBusy(toId(call[2])));
}

Napi::Value removeRoute(const Call& call, Fabric& fabric) {
  railOf(call, fabric).removeRoute(toId(call[2]));
  return {};
}

// The caller keeps the memory until it has deregistered it.
Napi::Value registerMemory(const Call& call, Fabric& fabric) {
  Rail& rail = railOf(call, fabric);
  Extent extent;
  extent.data = toPointer<uint8_t>(call[3]);
  extent.size = toSize(call[4]);
  require(toId(call[5]) <= kLastHmemIface, "a kind of memory that libfabric knows");
  extent.iface = static_cast<fi_hmem_iface>(toId(call[5]));
  extent.device = call[6].As<Napi::Number>().Int32Value();
  const std::string access = call[7].As<Napi::String>();
  // Before 2.2, efa lets a NIC without RDMA write store into memory only for FI_RECV. FI_SEND is
  // left out, since rxm would open the memory to peers' reads for it.
  extent.access = FI_RECV | FI_READ | FI_WRITE;
  if (access == "read") extent.access = FI_REMOTE_READ;
  if (access == "read-write") extent.access = FI_RECV | FI_REMOTE_READ | FI_REMOTE_WRITE;
  if (!call[8].IsUndefined()) {
    const size_t offset = toSize(call[9]);
    extent.dmaBuf = {fromHandle<Descriptor>(call[8])->number, offset, extent.size,
                     extent.data - offset};
  }
  const auto [entry, added] = rail.registrations.try_emplace(toId(call[2]), rail.nic.domain.get(),
                                                             *rail.nic.info->domain_attr, extent);
  require(added, "a new registration");
  auto remote = Napi::Object::New(call.Env());
  remote.Set("base", Napi::BigInt::New(call.Env(), entry->second.base));
  remote.Set("key", Napi::BigInt::New(call.Env(), entry->second.key()));
  return remote;
}

Napi::Value deregister(const Call& call, Fabric& fabric) {
  auto entry = railOf(call, fabric).registrations.extract(toId(call[2]));
  require(!entry.empty(), "a registration");
  entry.mapped().close();
  return {};
}

Napi::Value send(const Call& call, Fabric& fabric) {
  Bytes head = toBytes(call[3]);
  const size_t headBytes = toSize(call[4]);
  requireInside(0, headBytes, head.size);
  head.size = headBytes;
  const auto part = [&](size_t i) { return call[i].IsUndefined() ? Bytes{} : toBytes(call[i]); };
  const bool taken = railOf(call, fabric).send(toId(call[2]), {head, part(5), part(6)});
  fabric.expectWork();
  return Napi::Boolean::New(call.Env(), taken);
}

Napi::Value transfer(const Call& call, Fabric& fabric) {
  Rail& rail = railOf(call, fabric);
  const auto found = rail.registrations.find(toId(call[5]));
  require(found != rail.registrations.end(), "a registration on this rail");
  const Registration& local = found->second;
  const size_t offset = toSize(call[6]);
  Operation operation;
  operation.id = toId(call[3]);
  operation.sort = toFlag(call[4]) ? Operation::Sort::kWrite : Operation::Sort::kRead;
  operation.size = toSize(call[7]);
  requireInside(offset, operation.size, local.size);
  operation.data = local.data + offset;
  operation.descriptor = local.descriptor();
  operation.remoteAddress = toAddress(call[8]) + toSize(call[9]);
  operation.remoteKey = toAddress(call[10]);
  if (!call[11].IsUndefined()) operation.remoteData = toId(call[11]);
  rail.transfer(toId(call[2]), operation);
  fabric.expectWork();
  return {};
}

Napi::Value poll(const Call& call, Fabric& fabric) {
  return Napi::Number::New(call.Env(), static_cast<double>(fabric.poll(toBytes(call[1]))));
}

Napi::Value sleep(const Call& /*call*/, Fabric& fabric) {
  fabric.sleep();
  return {};
}

Napi::Value answer(const Call& /*call*/, Fabric& fabric) {
  fabric.answer();
  return {};
}

const Exports kTraffic([](Napi::Object exports) {
  define<locked<start>>(exports, "fabricStartRail");
  define<locked<addRoute>>(exports, "fabricAddRoute");
  define<locked<isBusy>>(exports, "fabricIsBusy");
  define<locked<removeRoute>>(exports, "fabricRemoveRoute");
  define<locked<registerMemory>>(exports, "fabricRegister");
  define<locked<deregister>>(exports, "fabricDeregister");
  define<locked<send>>(exports, "fabricSend");
  define<locked<transfer>>(exports, "fabricTransfer");
  define<locked<poll>>(exports, "fabricPoll");
  define<locked<sleep>>(exports, "fabricSleep");
  define<locked<answer>>(exports, "fabricAnswer");
});

}  // namespace
}  // namespace hawser::fabric
