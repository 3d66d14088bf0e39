// Copies, and the one kernel that the fake knows.
#include <cstring>

#include "ranges.h"
#include "stream.h"

struct CUfunc_st : fake::Counted {};

struct CUmod_st {
  CUfunc_st function;
  std::string text;
};

Result cuMemsetD8Async(Pointer pointer, unsigned char value, size_t size, CUstream_st* stream) {
  ENTER();
  return fake::enqueue(stream, [=] { std::memset(fake::locate(pointer, size), value, size); });
}

Result cuMemcpyAsync(Pointer target, Pointer source, size_t size, CUstream_st* stream) {
  ENTER();
  return fake::enqueue(
      stream, [=] { std::memmove(fake::locate(target, size), fake::locate(source, size), size); });
}

Result cuModuleLoadData(CUmod_st** module, const void* image) {
  ENTER();
  *module = new CUmod_st;
  (*module)->text = static_cast<const char*>(image);
  return kSuccess;
}

Result cuModuleUnload(CUmod_st* module) {
  ENTER();
  delete module;
  return kSuccess;
}

Result cuModuleGetFunction(CUfunc_st** function, CUmod_st* module, const char* name) {
  ENTER();
  *function = &module->function;
  const bool found = module->text.find(std::string(".entry ") + name + "(") != std::string::npos;
  return found ? kSuccess : fake::kNotFound;
}

// Does what the copy kernel is meant to do. The PTX itself runs only on a real GPU.
Result cuLaunchKernel(CUfunc_st* function, unsigned pieces, unsigned tiles, unsigned gridZ,
                      unsigned threads, unsigned blockY, unsigned blockZ, unsigned shared,
                      CUstream_st* stream, void** parameters, void** extra) {
  ENTER();
  fake::expect(function->context == fake::current(), "a kernel of another context");
  fake::expect(gridZ == 1 && blockY == 1 && blockZ == 1 && shared == 0 && extra == nullptr,
               "a launch of another shape than the copy kernel's");
  if (pieces == 0 || tiles == 0 || tiles > 65535 || threads < 32 || threads > 1024) {
    return fake::kInvalidValue;
  }
  const auto argument = [&](int index) { return *static_cast<Pointer*>(parameters[index]); };
  const Pointer table = argument(0);
  const std::array<Pointer, 4> only{argument(1), argument(2), argument(3)};
  const Pointer flag = argument(4);
  const Pointer serial = argument(5);
  fake::expect(table != 0 || pieces == 1, "several pieces with no table");
  fake::expect(flag == 0 || (pieces == 1 && tiles == 1), "a flag that several blocks would raise");
  const int device = function->context->device;
  return fake::enqueue(stream, [=] {
    for (size_t i = 0; i < pieces; i++) {
      auto row = only;
      if (table != 0) {
        std::memcpy(row.data(), fake::locate(table + i * sizeof row, sizeof row), sizeof row);
      }
      const size_t size = row[2];
      std::memmove(fake::locate(row[0], size, device), fake::locate(row[1], size, device), size);
    }
    if (flag == 0) return;
    const auto& target = fake::containing(only[0])->second.physical;
    fake::expect(target && target->device == device, "a flag for memory that its fence misses");
    std::memcpy(fake::locate(flag, sizeof serial), &serial, sizeof serial);
  });
}
