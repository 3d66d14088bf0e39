// Reads a socket of node:net sooner than the event loop would.
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <limits>

#include "binding/arguments.h"
#include "binding/exports.h"
#include "uv/prototypes.h"

HAWSER_UV_FUNCTIONS(HAWSER_UV_DECLARE)

namespace hawser {
namespace {

constexpr int kNothing = 0;
constexpr int kForTheLoop = -1;

// A read would use up the socket's error, which the loop must report. So it is asked first, along
// with the loop's own descriptor, which is readable whenever anything that the loop watches is
// ready.
ssize_t receive(int socket, int loop, const Bytes& into) {
  std::array<pollfd, 2> watched{{{socket, POLLIN, 0}, {loop, POLLIN, 0}}};
  if (poll(watched.data(), watched.size(), 0) == 0) return kNothing;
  if (watched[0].revents != POLLIN) return kForTheLoop;
  const ssize_t count = recv(socket, into.data, into.size, MSG_DONTWAIT);
  return count > 0 ? count : kForTheLoop;
}

Napi::Value readAhead(const Call& call) {
  const size_t socket = toSize(call[0]);
  require(socket <= std::numeric_limits<int>::max(), "a descriptor's number");
  uv_loop_s* loop = nullptr;
  napi_get_uv_event_loop(call.Env(), &loop);
  const ssize_t count = receive(static_cast<int>(socket), uv_backend_fd(loop), toBytes(call[1]));
  return Napi::Number::New(call.Env(), static_cast<double>(count));
}

}  // namespace

const Exports kReadAhead([](Napi::Object exports) { define<readAhead>(exports, "readAhead"); });

}  // namespace hawser
