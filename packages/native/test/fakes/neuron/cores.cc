#include <sys/socket.h>
#include <sys/un.h>

#include <vector>

#include "fake.h"

namespace {

constexpr int kCores = 4;

nrt::Cores taken;

nrt::Cores visible() {
  const std::string range = strict::setting("NEURON_RT_VISIBLE_CORES");
  if (range.empty()) return {0, std::stoi(strict::setting("NEURON_RT_NUM_CORES", "4"))};
  const int first = std::stoi(range);
  return {first, std::stoi(range.substr(range.find('-') + 1)) - first + 1};
}

// A name in the abstract namespace is held by one process, and until that ends.
int claim(int core) {
  const std::string host = strict::setting("FAKE_NRT_HOST", std::to_string(getpid()).c_str());
  sockaddr_un name{AF_UNIX, {}};
  std::snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "fake-nrt-%s-%d", host.c_str(), core);
  const int holder = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (bind(holder, reinterpret_cast<sockaddr*>(&name), sizeof name) == 0) return holder;
  close(holder);
  return -1;
}

}  // namespace

const nrt::Cores& nrt::owned() { return taken; }

bool fakeNeuronInitialised() { return taken.count > 0; }

Status nrt_init(int framework, const char* version, const char* layerVersion) {
  ENTER();
  strict::expect(taken.count == 0, "nrt_init twice");
  const nrt::Cores wanted = visible();
  if (framework != kNoFramework || version == nullptr || layerVersion == nullptr ||
      wanted.first + wanted.count > kCores) {
    return nrt::kInvalid;
  }
  std::vector<int> holders;
  for (int core = wanted.first; core < wanted.first + wanted.count; core++) {
    if (holders.emplace_back(claim(core)) >= 0) continue;
    holders.pop_back();
    for (const int holder : holders) close(holder);
    return nrt::kNotEnoughCores;
  }
  taken = wanted;
  strict::log("cores " + std::to_string(taken.first) + "+" + std::to_string(taken.count));
  return kSuccess;
}

Status nrt_get_total_vnc_count(uint32_t* count) {
  ENTER();
  *count = kCores;
  return kSuccess;
}

Status nrt_get_visible_vnc_count(uint32_t* count) {
  ENTER();
  *count = taken.count > 0 ? taken.count : visible().count;
  return kSuccess;
}

const char* nrt_get_status_as_str(Status status) {
  return status == nrt::kResource ? "NRT_RESOURCE" : nullptr;
}
