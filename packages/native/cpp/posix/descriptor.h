#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <memory>

#include "binding/failure.h"
#include "binding/resource.h"

namespace hawser {

struct Descriptor : Resource {
  explicit Descriptor(int number) : number(number) {}
  ~Descriptor() override { close(number); }
  const int number;
};

inline std::shared_ptr<Descriptor> duplicate(int number) {
  auto copy = std::make_shared<Descriptor>(checked(fcntl(number, F_DUPFD_CLOEXEC, 0), "fcntl"));
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer follows dup3 but not fcntl, and so would miss the order that a socket gives.
  checked(dup3(number, copy->number, O_CLOEXEC), "dup3");
#endif
  return copy;
}

}  // namespace hawser
