// For JavaScript: the library, its offers, and the opening of a fabric.
#include "binding/exports.h"
#include "fabric/fabric.h"

namespace hawser::fabric {
namespace {

struct Offer : Resource {
  Info info;
};

std::string toText(const Napi::Value& value) { return value.As<Napi::String>().Utf8Value(); }

template <typename Value>
void setIfKnown(Napi::Object object, const char* name, const std::optional<Value>& value) {
  if (value) object.Set(name, *value);
}

Napi::Value fabricVersion(const Call& call) {
  return Napi::Number::New(call.Env(), library().version);
}

Napi::Value fabricOffers(const Call& call) {
  auto list = Napi::Array::New(call.Env());
  for (Info& each : discover(toText(call[0]))) {
    const fi_info& info = *each;
    const fi_link_attr* link = info.nic != nullptr ? info.nic->link_attr : nullptr;
    auto entry = Napi::Object::New(call.Env());
    entry.Set("fabric", info.fabric_attr->name);
    entry.Set("domain", info.domain_attr->name);
    entry.Set("pciAddress", pciAddressOf(info));
    entry.Set("ipAddress", ipAddressOf(info));
    entry.Set("deviceMemory", (info.caps & FI_HMEM) != 0);
    entry.Set("mtu", link != nullptr ? link->mtu : 0);
    entry.Set("maxTransfer", static_cast<double>(info.ep_attr->max_msg_size));
    const auto offer = std::make_shared<Offer>();
    offer->info = std::move(each);
    entry.Set("handle", toHandle(call.Env(), offer));
    list.Set(list.Length(), entry);
  }
  return list;
}

Napi::Value fabricOpen(const Call& call) {
  require(toSize(call[0]) <= INT32_MAX, "a timeout of 31 bits");
  const std::chrono::milliseconds timeout(toSize(call[0]));
  return toHandle(call.Env(), std::make_shared<Fabric>(call.Env(), timeout));
}

Napi::Value fabricDoorbell(const Call& call) {
  return toHandle(call.Env(), fromHandle<Fabric>(call[0])->doorbell);
}

Napi::Value fabricAddRail(const Call& call) {
  const auto fabric = fromHandle<Fabric>(call[0]);
  const std::lock_guard lock(fabric->mutex);
  const Nic& nic = fabric->addRail(*fromHandle<Offer>(call[1])->info, toFlag(call[2])).nic;
  auto facts = Napi::Object::New(call.Env());
  facts.Set("address",
            Napi::Buffer<uint8_t>::Copy(call.Env(), nic.address.data(), nic.address.size()));
  facts.Set("refusesPeerToPeer", nic.refusesPeerToPeer);
  facts.Set("waits", nic.waitDescriptor >= 0);
  setIfKnown(facts, "maxSend", nic.maxSend);
  setIfKnown(facts, "emulatedRead", nic.emulatedRead);
  setIfKnown(facts, "emulatedWrite", nic.emulatedWrite);
  return facts;
}

const Exports kSetup([](Napi::Object exports) {
  define<fabricVersion>(exports, "fabricVersion");
  define<fabricOffers>(exports, "fabricOffers");
  define<fabricOpen>(exports, "fabricOpen");
  define<fabricDoorbell>(exports, "fabricDoorbell");
  define<fabricAddRail>(exports, "fabricAddRail");
});

}  // namespace
}  // namespace hawser::fabric
