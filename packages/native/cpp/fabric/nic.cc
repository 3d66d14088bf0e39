#include "fabric/nic.h"

#include <new>

namespace hawser::fabric {
namespace {

// EFA does not survive an overrun. This holds all that a rail posts, and each peer's few notices.
constexpr size_t kCompletions = 8192;

template <typename Object, typename Open>
void open(Fid<Object>& owner, const char* call, Open opener) {
  Object* object = nullptr;
  check(opener(&object), call);
  owner.reset(object);
}

template <typename Value>
std::optional<Value> option(fid_ep* endpoint, int name) {
  Value value{};
  size_t size = sizeof value;
  if (fi_getopt(&endpoint->fid, FI_OPT_ENDPOINT, name, &value, &size) != 0) return std::nullopt;
  return value;
}

template <typename Value>
int setOption(fid_ep* endpoint, int name, Value value) {
  return fi_setopt(&endpoint->fid, FI_OPT_ENDPOINT, name, &value, sizeof value);
}

}  // namespace

Nic::Nic(const fi_info& offer, bool waits) : info(library().dupinfo(&offer)) {
  if (!info) throw std::bad_alloc();
  const KeptSignals kept;
  fi_eq_attr eq{};
  eq.size = 64;
  fi_av_attr av{};
  av.type = FI_AV_TABLE;
  fi_cq_attr cq{};
  cq.size = kCompletions;
  cq.format = FI_CQ_FORMAT_DATA;
  open(fabric, "fi_fabric",
       [&](auto out) { return library().fabric(info->fabric_attr, out, nullptr); });
  open(domain, "fi_domain",
       [&](auto out) { return fi_domain(fabric.get(), info.get(), out, nullptr); });
  open(errors, "fi_eq_open", [&](auto out) { return fi_eq_open(fabric.get(), &eq, out, nullptr); });
  open(peers, "fi_av_open", [&](auto out) { return fi_av_open(domain.get(), &av, out, nullptr); });
  open(completions, "fi_cq_open", [&](auto out) {
    cq.wait_obj = FI_WAIT_FD;
    waits = waits && fi_cq_open(domain.get(), &cq, out, nullptr) == 0;
    cq.wait_obj = FI_WAIT_NONE;
    return waits ? 0 : fi_cq_open(domain.get(), &cq, out, nullptr);
  });
  open(endpoint, "fi_endpoint",
       [&](auto out) { return fi_endpoint(domain.get(), info.get(), out, nullptr); });

  fid_ep* const ep = endpoint.get();
  // With nowhere to write an error that belongs to no operation, EFA aborts the process.
  check(fi_ep_bind(ep, &errors->fid, 0), "fi_ep_bind");
  check(fi_ep_bind(ep, &peers->fid, 0), "fi_ep_bind");
  check(fi_ep_bind(ep, &completions->fid, FI_TRANSMIT | FI_RECV), "fi_ep_bind");
  if ((info->caps & FI_HMEM) != 0) {
    // libfabric must never copy device memory itself, as it would on a thread with no CUDA context.
    refusesPeerToPeer =
        setOption<int>(ep, FI_OPT_FI_HMEM_P2P, FI_HMEM_P2P_REQUIRED) == -FI_EOPNOTSUPP;
    setOption(ep, kOptCudaApiPermitted, false);
  }
  check(fi_enable(ep), "fi_enable");
  if (waits && fi_control(&completions->fid, FI_GETWAIT, &waitDescriptor) != 0) waitDescriptor = -1;

  address.resize(FI_NAME_MAX);
  size_t length = address.size();
  check(fi_getname(&ep->fid, address.data(), &length), "fi_getname");
  address.resize(length);
  if (library().version >= FI_VERSION(2, 0)) maxSend = option<size_t>(ep, kOptMaxMessageSize);
  emulatedRead = option<bool>(ep, kOptEfaEmulatedRead);
  emulatedWrite = option<bool>(ep, kOptEfaEmulatedWrite);
}

}  // namespace hawser::fabric
