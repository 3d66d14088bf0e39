#pragma once

#include <unistd.h>

#include "binding/resource.h"

namespace hawser {

struct Descriptor : Resource {
  explicit Descriptor(int number) : number(number) {}
  ~Descriptor() override { close(number); }
  const int number;
};

}  // namespace hawser
