#include "tcp/server.h"

namespace hawser::tcp {
namespace {

template <typename Word>
uint64_t changeWord(uint8_t* place, const Request& request) {
  auto* word = reinterpret_cast<Word*>(place);
  const auto value = static_cast<Word>(request.value);
  auto seen = static_cast<Word>(request.expected);
  switch (request.change) {
    case Change::add:
      return __atomic_fetch_add(word, value, __ATOMIC_SEQ_CST);
    case Change::swap:
      return __atomic_exchange_n(word, value, __ATOMIC_SEQ_CST);
    case Change::bitAnd:
      return __atomic_fetch_and(word, value, __ATOMIC_SEQ_CST);
    case Change::bitOr:
      return __atomic_fetch_or(word, value, __ATOMIC_SEQ_CST);
    case Change::bitXor:
      return __atomic_fetch_xor(word, value, __ATOMIC_SEQ_CST);
    default:
      __atomic_compare_exchange_n(word, &seen, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
      return seen;
  }
}

bool allows(const Exposure& exposure, const Request& request) {
  const Type type = request.header.type;
  if (request.end > exposure.size) return false;
  if (type == Type::get || type == Type::longGet) return true;
  const uintptr_t address = reinterpret_cast<uintptr_t>(exposure.start) + request.offset;
  return exposure.writable && (type == Type::put || address % request.size == 0);
}

}  // namespace

bool Server::advance() {
  constexpr size_t kBatchBytes = size_t{32} << 10U;
  if (stream_) return out_.empty() ? continueStream() : flush();
  if (out_.size() >= kBatchBytes) return flush();
  const size_t held = inEnd_ - inStart_;
  auto request = parseRequest(in_->data() + inStart_, held);
  // A short put lands whole or not at all.
  const size_t frameBytes = request ? kHeaderBytes + request->header.length : 0;
  if (!request || (held < frameBytes && frameBytes <= in_->size())) {
    return out_.empty() ? fill() : flush();
  }
  inStart_ += request->headBytes;
  serve(*request);
  return true;
}

bool Server::flush() {
  runs_.push_back({out_.data() + outStart_, out_.size() - outStart_});
  const size_t count = send();
  outStart_ += count;
  if (outStart_ == out_.size()) {
    out_.clear();
    outStart_ = 0;
  }
  return count > 0;
}

bool Server::fill() {
  constexpr size_t kWaryBytes = 2048;
  std::memmove(in_->data(), in_->data() + inStart_, inEnd_ - inStart_);
  inEnd_ -= std::exchange(inStart_, 0);
  const size_t room = in_->size() - inEnd_;
  runs_.push_back({in_->data() + inEnd_, wary_ && inEnd_ == 0 ? kWaryBytes : room});
  const size_t count = receive();
  inEnd_ += count;
  return count > 0;
}

void Server::serve(Request& request) {
  const Header& header = request.header;
  auto exposure = exposures_->find(request.exposure);
  if (exposure && !allows(*exposure, request)) exposure = nullptr;
  Cursor cursor{exposure ? exposure->start + request.offset : nullptr, request.pieceBytes,
                std::move(request.pages), request.size};
  const auto touch = [&](const auto& work) {
    if (exposure && !exposure->use(work)) exposure = nullptr;
  };
  const auto beginReply = [&] { Header{request.size, Type::reply, header.id}.appendTo(out_); };

  if (header.type == Type::put) {
    const size_t held = std::min(inEnd_ - inStart_, cursor.size);
    touch([&] { cursor.copyFrom(in_->data() + inStart_, held); });
    cursor.done = held;
    inStart_ += held;
  } else if (header.type == Type::get) {
    touch([&] {
      beginReply();
      cursor.appendTo(out_);
    });
  } else if (header.type == Type::atomic) {
    touch([&] {
      const uint64_t before = request.size == 8 ? changeWord<uint64_t>(cursor.start, request)
                                                : changeWord<uint32_t>(cursor.start, request);
      beginReply();
      append(out_, before);
      out_.resize(out_.size() - sizeof before + request.size);
      outcomes.push_back({finished, false, before});
    });
  } else if (exposure) {
    Header{request.size, Type::data, header.id}.appendTo(out_);
  }

  wary_ = header.type == Type::put && cursor.left() > 0;
  if (wary_ || (header.type == Type::longGet && exposure)) {
    stream_ = Stream{header, std::move(exposure), std::move(cursor)};
    return;
  }
  expectsMore_ = true;
  finish(header, exposure.get(), request.size);
}

bool Server::continueStream() {
  // Only ever read.
  static std::array<uint8_t, kMaxShortBytes> zeros{};
  Stream& stream = *stream_;  // NOLINT(bugprone-unchecked-optional-access)
  const bool isPut = stream.header.type == Type::put;
  size_t count = 0;
  const auto transfer = [&] {
    stream.cursor.list(runs_);
    count = isPut ? receive() : send();
  };
  if (!stream.exposure || !stream.exposure->use(transfer)) {
    stream.exposure = nullptr;
    // While a put streams, the input buffer is empty.
    runs_.push_back({(isPut ? *in_ : zeros).data(), std::min(zeros.size(), stream.cursor.left())});
    count = isPut ? receive() : send();
  }
  stream.cursor.done += count;
  if (stream.cursor.left() == 0) {
    finish(stream.header, stream.exposure.get(), stream.cursor.size);
    stream_.reset();
  }
  return count > 0;
}

// A short get and an atomic that were served have their reply already.
void Server::finish(const Header& request, const Exposure* served, size_t size) {
  const bool isPut = request.type == Type::put;
  const bool isAtomic = request.type == Type::atomic;
  if (served == nullptr) {
    Header{0, Type::declined, request.id}.appendTo(out_);
    outcomes.push_back({finished, true, 0});
  } else {
    if (isPut || request.type == Type::longGet) Header{0, Type::reply, request.id}.appendTo(out_);
    if (isPut || isAtomic) bell_->written();
    if (served->counted) {
      const size_t slot = isPut ? 0 : isAtomic ? 4 : 2;
      exposures_->counts[slot]++;
      exposures_->counts[slot + 1] += size;
    }
  }
  finished++;
  if (!outcomes.empty() && outcomes.front().index + kWindow < finished) outcomes.pop_front();
}

}  // namespace hawser::tcp
