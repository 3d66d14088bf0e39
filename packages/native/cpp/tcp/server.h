#pragma once

#include <array>
#include <deque>
#include <optional>

#include "tcp/exposures.h"
#include "tcp/rail.h"
#include "tcp/wire.h"

namespace hawser::tcp {

// Serves a rail's requests, in order. It declines any that its exposures do not allow.
class Server : public Rail {
 public:
  // How many requests a client may have unanswered.
  static constexpr uint64_t kWindow = 4096;

  // An answer that says more than that a request was served.
  struct Outcome {
    uint64_t index;
    bool declined;
    uint64_t word;
  };

  Server(uint64_t number, std::shared_ptr<Descriptor> socket, std::shared_ptr<Bell> bell,
         std::shared_ptr<Exposures> exposures)
      : Rail(number, std::move(socket), std::move(bell)),
        exposures_(std::move(exposures)),
        in_(new Input) {}

  // Once it is stopped, these tell the client what became of requests whose answers were lost.
  uint64_t finished = 0;
  std::deque<Outcome> outcomes;

 private:
  using Input = std::array<uint8_t, kMaxShortBytes>;

  // A put or get that goes between the socket and its memory, with no copy.
  struct Stream {
    Header header;
    // Null once the request is declined. The rest of it is then dropped, or sent as zeros.
    std::shared_ptr<Exposure> exposure;
    Cursor cursor;
  };

  bool advance() override;
  bool flush();
  bool fill();
  void serve(Request& request);
  bool continueStream();
  void finish(const Header& request, const Exposure* served, size_t size);

  const std::shared_ptr<Exposures> exposures_;
  const std::unique_ptr<Input> in_;
  size_t inStart_ = 0;
  size_t inEnd_ = 0;
  // The last request was a long put, so the bytes of the next are best left in the socket.
  bool wary_ = false;
  std::vector<uint8_t> out_;
  size_t outStart_ = 0;
  std::optional<Stream> stream_;
};

}  // namespace hawser::tcp
