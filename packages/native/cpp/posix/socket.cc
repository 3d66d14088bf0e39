// Non-blocking Unix stream sockets that carry descriptors, which node:net cannot.
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <cstring>
#include <limits>
#include <vector>

#include "binding/exports.h"
#include "posix/descriptor.h"

namespace hawser {
namespace {

constexpr size_t kMaxDescriptors = 253;  // The kernel's SCM_MAX_FD.
constexpr int kWouldBlock = -1;

struct Envelope {
  explicit Envelope(const Bytes& bytes) : piece{bytes.data, bytes.size} {
    header.msg_iov = &piece;
    header.msg_iovlen = 1;
  }
  iovec piece;
  msghdr header{};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(kMaxDescriptors * sizeof(int))> control{};
};

bool wouldBlock() { return errno == EAGAIN || errno == EINTR; }

// A path that starts with a zero byte is in the abstract namespace.
std::shared_ptr<Descriptor> openSocket(const Napi::Value& value,
                                       int (*attach)(int, const sockaddr*, socklen_t),
                                       const char* name) {
  const std::string path = value.As<Napi::String>();
  sockaddr_un address{};
  require(!path.empty() && path.size() <= sizeof address.sun_path, "a path of at most 108 bytes");
  address.sun_family = AF_UNIX;
  std::memcpy(address.sun_path, path.data(), path.size());
  auto opened = std::make_shared<Descriptor>(
      checked(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), "socket"));
  const auto length = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + path.size());
  checked(attach(opened->number, reinterpret_cast<sockaddr*>(&address), length), name);
  return opened;
}

Napi::Value socketListen(const Call& call) {
  const auto server = openSocket(call[0], bind, "bind");
  checked(listen(server->number, SOMAXCONN), "listen");
  return toHandle(call.Env(), server);
}

Napi::Value socketConnect(const Call& call) {
  return toHandle(call.Env(), openSocket(call[0], connect, "connect"));
}

Napi::Value socketAccept(const Call& call) {
  const int server = fromHandle<Descriptor>(call[0])->number;
  const int number = accept4(server, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
  if (number < 0 && (wouldBlock() || errno == ECONNABORTED)) return {};
  return toHandle(call.Env(), std::make_shared<Descriptor>(checked(number, "accept")));
}

// A copy of a socket that this process was started with. Its children will inherit neither.
Napi::Value socketInherit(const Call& call) {
  require(toSize(call[0]) <= std::numeric_limits<int>::max(), "a descriptor's number");
  const auto number = static_cast<int>(toSize(call[0]));
  int type = 0;
  socklen_t length = sizeof type;
  checked(getsockopt(number, SOL_SOCKET, SO_TYPE, &type, &length), "getsockopt");
  checked(fcntl(number, F_SETFD, FD_CLOEXEC), "fcntl");
  checked(fcntl(number, F_SETFL, O_NONBLOCK), "fcntl");
  return toHandle(call.Env(), duplicate(number));
}

Napi::Value socketSend(const Call& call) {
  require(call[2].IsArray(), "an array of descriptors");
  const auto handles = call[2].As<Napi::Array>();
  const uint32_t count = handles.Length();
  require(count <= kMaxDescriptors, "at most 253 descriptors");
  std::vector<int> numbers;
  for (uint32_t i = 0; i < count; i++)
    numbers.push_back(fromHandle<Descriptor>(handles[i])->number);

  Envelope envelope(toBytes(call[1]));
  if (count > 0) {
    envelope.header.msg_control = envelope.control.data();
    envelope.header.msg_controllen = CMSG_SPACE(count * sizeof(int));
    cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(count * sizeof(int));
    std::memcpy(CMSG_DATA(rights), numbers.data(), count * sizeof(int));
  }
  const int number = fromHandle<Descriptor>(call[0])->number;
  const ssize_t sent = sendmsg(number, &envelope.header, MSG_NOSIGNAL);
  if (sent < 0 && wouldBlock()) return Napi::Number::New(call.Env(), kWouldBlock);
  return Napi::Number::New(call.Env(), static_cast<double>(checked(sent, "sendmsg")));
}

// Gives the byte count, or [count, descriptors] if any were sent. The list comes up short when
// this process has no room for them.
Napi::Value socketReceive(const Call& call) {
  const Napi::Env env = call.Env();
  Envelope envelope(toBytes(call[1]));
  envelope.header.msg_control = envelope.control.data();
  envelope.header.msg_controllen = envelope.control.size();
  const int number = fromHandle<Descriptor>(call[0])->number;
  const ssize_t received = recvmsg(number, &envelope.header, MSG_CMSG_CLOEXEC);
  if (received < 0 && wouldBlock()) return Napi::Number::New(env, kWouldBlock);
  const auto count = Napi::Number::New(env, static_cast<double>(checked(received, "recvmsg")));

  const cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
  const bool hasRights = rights != nullptr && rights->cmsg_type == SCM_RIGHTS;
  if (!hasRights && (envelope.header.msg_flags & MSG_CTRUNC) == 0) return count;
  std::vector<std::shared_ptr<Descriptor>> descriptors;
  for (size_t at = 0; hasRights && CMSG_LEN(at) < rights->cmsg_len; at += sizeof(int)) {
    int passed = -1;
    std::memcpy(&passed, CMSG_DATA(rights) + at, sizeof passed);
    descriptors.push_back(std::make_shared<Descriptor>(passed));
  }
  auto handles = Napi::Array::New(env);
  for (const auto& descriptor : descriptors) handles[handles.Length()] = toHandle(env, descriptor);
  auto result = Napi::Array::New(env);
  result[0U] = count;
  result[1U] = handles;
  return result;
}

Napi::Value socketEnd(const Call& call) {
  shutdown(fromHandle<Descriptor>(call[0])->number, SHUT_WR);
  return {};
}

// The peer's process id as this namespace knows it, or 0. The kernel vouches for it.
Napi::Value socketPeer(const Call& call) {
  ucred peer{};
  socklen_t length = sizeof peer;
  const int number = fromHandle<Descriptor>(call[0])->number;
  checked(getsockopt(number, SOL_SOCKET, SO_PEERCRED, &peer, &length), "getsockopt");
  return Napi::Number::New(call.Env(), peer.pid);
}

// A second handle to the same descriptor, with a lifetime of its own.
Napi::Value shareDescriptor(const Call& call) {
  return toHandle(call.Env(), fromHandle<Descriptor>(call[0]));
}

}  // namespace

const Exports kSockets([](Napi::Object exports) {
  define<socketListen>(exports, "socketListen");
  define<socketConnect>(exports, "socketConnect");
  define<socketAccept>(exports, "socketAccept");
  define<socketInherit>(exports, "socketInherit");
  define<socketSend>(exports, "socketSend");
  define<socketReceive>(exports, "socketReceive");
  define<socketEnd>(exports, "socketEnd");
  define<socketPeer>(exports, "socketPeer");
  define<shareDescriptor>(exports, "shareDescriptor");
});

}  // namespace hawser
