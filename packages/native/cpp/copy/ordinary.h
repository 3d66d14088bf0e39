#pragma once

#include <cstddef>
#include <cstdint>

namespace hawser {

// Does what memmove does, through the caches, and avoids a case in which memmove is slow.
void copyOrdinary(uint8_t* target, const uint8_t* source, size_t length);

}  // namespace hawser
