#pragma once

#include <initializer_list>
#include <unordered_map>

#include "binding/arguments.h"
#include "fabric/events.h"
#include "fabric/pool.h"
#include "fabric/rxm_sockets.h"

namespace hawser::fabric {

// One NIC's traffic. Whatever it accepts ends in an event, unless it is a send that succeeds.
class Rail {
 public:
  enum class Found : uint8_t { kNothing, kWork, kPulse };
  // How long it can go unpolled, from the shortest. The last two rely on its wait descriptor.
  enum class Rest : uint8_t { kNone, kNap, kUntilDeadline, kUntilWoken };

  Rail(const fi_info& offer, bool waits, Events& events);
  Rail(const Rail&) = delete;
  Rail& operator=(const Rail&) = delete;
  ~Rail();

  // It is polled only from now on. With `pulses`, transfers keep their target polling too.
  void start(size_t packetBytes, size_t receives, bool pulses);
  bool started() const { return pool_.has_value(); }

  void addRoute(uint32_t id, const Bytes& address);
  bool isBusy(uint32_t id) { return routeFor(id).unfinished > 0 || routeFor(id).pulsing; }
  // Hands back unfinished sends, and abandons transfers. A NIC may use a transfer's memory until
  // that is deregistered.
  void removeRoute(uint32_t id);

  // False if too many are unfinished. Event::kRoom follows.
  bool send(uint32_t route, std::initializer_list<Bytes> parts);
  void transfer(uint32_t route, const Operation& described);

  Found progress();
  // Arms the wait descriptor, if that can serve.
  Rest rest();
  // Fails the routes on which nothing has finished since then.
  void expire(Clock::time_point since);

  Nic nic;
  std::unordered_map<uint32_t, Registration> registrations;

 private:
  // So that a peer which takes nothing holds few of our buffers.
  static constexpr size_t kSendsPerRoute = 64;

  Route& routeFor(uint32_t id);
  Operation& takeSignal(Operation::Sort sort);
  void submit(Route& route, Operation& operation);
  bool tryPost(Operation& operation);
  void retry();
  Found complete(const fi_cq_data_entry& entry);
  void readError();
  void finish(Operation& operation, int error, const std::string& reason);

  Events& events_;
  std::optional<Pool> pool_;
  std::optional<RxmSockets> sockets_;
  std::unordered_map<uint32_t, Route> routes_;
  // The routes that have operations waiting.
  std::vector<Route*> blocked_;
  std::vector<Operation*> unpostedReceives_;
  size_t posted_ = 0;
  bool pulses_ = false;
};

}  // namespace hawser::fabric
