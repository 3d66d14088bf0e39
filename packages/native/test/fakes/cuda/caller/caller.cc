// An addon that lets a test play another CUDA library, on the fake driver or a real one.
// call(symbol, ...arguments) calls into libcuda. Each argument is a bigint, or a Buffer for a
// pointer.
#include <dlfcn.h>

#include <array>
#include <cstddef>
#include <cstdint>

// The fakes build without Node's headers. Every handle of Node-API is a pointer.
extern "C" {
int napi_create_function(void*, const char*, size_t, void* (*)(void*, void*), void*, void**);
int napi_create_int32(void*, int32_t, void**);
int napi_get_buffer_info(void*, void*, void**, size_t*);
int napi_get_cb_info(void*, void*, size_t*, void**, void**, void**);
int napi_get_value_bigint_uint64(void*, void*, uint64_t*, bool*);
int napi_get_value_string_utf8(void*, void*, char*, size_t, size_t*);
int napi_throw_error(void*, const char*, const char*);
}

namespace {

using Word = uint64_t;

void* call(void* env, void* info) {
  std::array<void*, 7> values{};
  size_t count = values.size();
  napi_get_cb_info(env, info, &count, values.data(), nullptr, nullptr);
  std::array<char, 64> name{};
  napi_get_value_string_utf8(env, values[0], name.data(), name.size(), nullptr);
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  void* symbol = library != nullptr ? dlsym(library, name.data()) : nullptr;
  if (symbol == nullptr || count > values.size()) {
    napi_throw_error(env, nullptr, "no such function");
    return nullptr;
  }
  std::array<Word, 6> words{};
  for (size_t i = 1; i < count; i++) {
    bool lossless = false;
    if (napi_get_value_bigint_uint64(env, values[i], &words[i - 1], &lossless) == 0) continue;
    void* data = nullptr;
    napi_get_buffer_info(env, values[i], &data, nullptr);
    words[i - 1] = reinterpret_cast<Word>(data);
  }
  // Six integers go in registers, so a function that takes fewer ignores the rest.
  const auto function = reinterpret_cast<int (*)(Word, Word, Word, Word, Word, Word)>(symbol);
  void* result = nullptr;
  napi_create_int32(env, function(words[0], words[1], words[2], words[3], words[4], words[5]),
                    &result);
  return result;
}

}  // namespace

extern "C" void* napi_register_module_v1(void* env, void* /*exports*/) {
  void* function = nullptr;
  napi_create_function(env, "call", 4, call, nullptr, &function);
  return function;
}
