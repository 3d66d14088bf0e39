// The frames of a rail. No other C++ reads what a peer has sent.
//
// They have the header of provider-tcp's frame.ts, and hold the requests of docs/protocol.md, of up
// to 4 MiB and 16,384 pages. Requests are answered in order. A `get` asks for at most 96 KiB.
// A `longGet` is declined at once, or gets a `data` frame, whose bytes count only if an empty
// `reply` follows. `declined` is empty: the same request on the data connection is then served, or
// finds the reason.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <vector>

namespace hawser::tcp {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

enum class Type : uint8_t {
  put = 10,
  get = 11,
  atomic = 12,
  reply = 13,
  declined = 14,
  longGet = 20,
  data = 21,
};

enum class Change : uint8_t { add, swap, bitAnd, bitOr, bitXor, compareSwap };

constexpr size_t kHeaderBytes = 8;
constexpr size_t kExtentBytes = 20;
constexpr size_t kAtomicBytes = 16;
constexpr size_t kMaxPages = size_t{16} << 10U;
// The most that a long get may ask for, and that a plain one may.
constexpr size_t kMaxBytes = size_t{4} << 20U;
constexpr size_t kMaxShortBytes = size_t{96} << 10U;

struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void expectOfPeer(bool condition, const char* fault) {
  if (!condition) throw Malformed(fault);
}

template <typename Value>
Value load(const uint8_t* bytes) {
  Value value{};
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <typename Value>
void append(std::vector<uint8_t>& bytes, Value value) {
  bytes.resize(bytes.size() + sizeof value);
  std::memcpy(&bytes[bytes.size() - sizeof value], &value, sizeof value);
}

struct Header {
  static Header at(const uint8_t* bytes) {
    return {load<uint32_t>(bytes) & 0xffffffU, Type{bytes[3]}, load<uint32_t>(bytes + 4)};
  }

  void appendTo(std::vector<uint8_t>& bytes) const {
    append(bytes, static_cast<uint32_t>(length) | static_cast<uint32_t>(type) << 24U);
    append(bytes, id);
  }

  size_t length = 0;
  Type type{};
  uint32_t id = 0;
};

struct Request {
  Header header;
  // How much of the frame is not a put's bytes.
  size_t headBytes = 0;
  uint32_t exposure = 0;
  uint64_t offset = 0;
  // For an atomic, its width.
  size_t pieceBytes = 0;
  // Empty for one piece.
  std::vector<uint32_t> pages;
  // How many bytes it moves, and the offset just past the last that it touches.
  uint64_t size = 0;
  uint64_t end = 0;
  Change change{};
  uint64_t value = 0;
  uint64_t expected = 0;
};

inline uint64_t offsetAt(const uint8_t* bytes) {
  const auto offset = load<double>(bytes);
  expectOfPeer(offset >= 0 && offset < 0x1p53, "an offset out of range");
  const auto whole = static_cast<uint64_t>(offset);
  expectOfPeer(static_cast<double>(whole) == offset, "an offset that is not whole");
  return whole;
}

// Gives nothing until all but a put's bytes have come. That is never more than kMaxShortBytes.
inline std::optional<Request> parseRequest(const uint8_t* bytes, size_t count) {
  if (count < kHeaderBytes) return {};
  Request request;
  const auto [length, type, id] = request.header = Header::at(bytes);
  const uint8_t* body = bytes + kHeaderBytes;
  count -= kHeaderBytes;
  uint64_t highest = 0;
  if (type == Type::atomic) {
    expectOfPeer(length == kAtomicBytes + 8 || length == kAtomicBytes + 16, "a malformed atomic");
    if (count < length) return {};
    const auto change = load<uint32_t>(body + 4);
    expectOfPeer(change <= static_cast<uint32_t>(Change::compareSwap), "an unknown atomic");
    request.change = static_cast<Change>(change);
    request.size = request.pieceBytes = (length - kAtomicBytes) / 2;
    std::memcpy(&request.value, body + kAtomicBytes, request.size);
    std::memcpy(&request.expected, body + kAtomicBytes + request.size, request.size);
    request.headBytes = kHeaderBytes + length;
  } else {
    expectOfPeer(type == Type::put || type == Type::get || type == Type::longGet,
                 "a frame of unknown type");
    expectOfPeer(length >= kExtentBytes, "a request that is too short");
    if (count < kExtentBytes) return {};
    const size_t listed = load<uint32_t>(body + 16);
    expectOfPeer(listed <= kMaxPages, "too many pages");
    request.pieceBytes = load<uint32_t>(body + 4);
    request.size = request.pieceBytes * (listed == 0 ? 1 : listed);
    const size_t extentBytes = kExtentBytes + 4 * listed;
    expectOfPeer(request.size > 0 &&
                     request.size <= (type == Type::get ? kMaxShortBytes : kMaxBytes) &&
                     length == extentBytes + (type == Type::put ? request.size : 0),
                 "a request of the wrong length");
    if (count < extentBytes) return {};
    request.pages.resize(listed);
    for (size_t i = 0; i < listed; i++) {
      request.pages[i] = load<uint32_t>(body + kExtentBytes + 4 * i);
      if (request.pages[i] > highest) highest = request.pages[i];
    }
    request.headBytes = kHeaderBytes + extentBytes;
  }
  request.exposure = load<uint32_t>(body);
  request.offset = offsetAt(body + 8);
  // At most 2^53 + 2^32 * 2^22, so it cannot overflow.
  request.end = request.offset + (highest + 1) * request.pieceBytes;
  return request;
}

}  // namespace hawser::tcp
