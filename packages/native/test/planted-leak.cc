// Only in the sanitized addon. With PLANT_LEAK set it leaks, which sanitizer.check.js must notice.
#include <cstdlib>

#include "binding/exports.h"

namespace hawser {
namespace {

// Volatile, so that the compiler keeps each allocation.
char* volatile lastBlock = nullptr;

const Exports kPlantedLeak([](Napi::Object /*exports*/) {
  if (std::getenv("PLANT_LEAK") == nullptr) return;
  for (int i = 0; i < 8; i++) lastBlock = new char[1000];
});

}  // namespace
}  // namespace hawser
