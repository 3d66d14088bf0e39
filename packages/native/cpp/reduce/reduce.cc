// Element-wise reductions, 16 bytes at a time: the vector that every x86-64 and arm64 CPU has.
#include <cstring>
#include <string>
#include <type_traits>

#include "binding/arguments.h"
#include "binding/exports.h"

namespace hawser {
namespace {

constexpr size_t kVectorBytes = 16;

template <typename Element>
struct Lanes {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias of a parameter.
  typedef Element Vector __attribute__((vector_size(kVectorBytes)));
};

// The target may be either operand, but must not overlap one in part.
struct Operands {
  uint8_t* target;
  const uint8_t* left;
  const uint8_t* right;
  size_t size;
};

template <typename Element, typename Operation>
void apply(const Operands operands, Operation operation) {
  const auto step = [&](size_t at, size_t size) {
    typename Lanes<Element>::Vector left{};
    typename Lanes<Element>::Vector right{};
    std::memcpy(&left, operands.left + at, size);
    std::memcpy(&right, operands.right + at, size);
    const auto result = operation(left, right);
    std::memcpy(operands.target + at, &result, size);
  };
  size_t at = 0;
  for (; at + kVectorBytes <= operands.size; at += kVectorBytes) step(at, kVectorBytes);
  if (at < operands.size) step(at, operands.size - at);
}

// As Math.min. Where the two orders disagree, OR-ing them keeps a NaN, and the sign of -0.
template <typename Vector>
Vector leastFloat(Vector a, Vector b) {
  using Bits = decltype(a < b);
  return reinterpret_cast<Vector>(reinterpret_cast<Bits>(a < b ? a : b) |
                                  reinterpret_cast<Bits>(b < a ? b : a));
}

template <typename Float>
void reduceFloats(const std::string& name, const Operands& operands) {
  if (name == "sum") return apply<Float>(operands, [](auto a, auto b) { return a + b; });
  if (name == "product") return apply<Float>(operands, [](auto a, auto b) { return a * b; });
  if (name == "min") return apply<Float>(operands, [](auto a, auto b) { return leastFloat(a, b); });
  require(name == "max", "a reduction of floats");
  apply<Float>(operands, [](auto a, auto b) { return -leastFloat(-a, -b); });
}

template <typename Integer>
void reduceIntegers(const std::string& name, const Operands& operands) {
  if (name == "min") return apply<Integer>(operands, [](auto a, auto b) { return a < b ? a : b; });
  if (name == "max") return apply<Integer>(operands, [](auto a, auto b) { return a < b ? b : a; });
  // Unsigned arithmetic wraps, as a typed array does.
  using Bits = std::make_unsigned_t<Integer>;
  if (name == "sum") return apply<Bits>(operands, [](auto a, auto b) { return a + b; });
  if (name == "product") return apply<Bits>(operands, [](auto a, auto b) { return a * b; });
  if (name == "and") return apply<Bits>(operands, [](auto a, auto b) { return a & b; });
  if (name == "or") return apply<Bits>(operands, [](auto a, auto b) { return a | b; });
  require(name == "xor", "a reduction of integers");
  apply<Bits>(operands, [](auto a, auto b) { return a ^ b; });
}

using Kernel = void (*)(const std::string&, const Operands&);

Kernel kernelFor(napi_typedarray_type type) {
  switch (type) {
    case napi_int8_array:
      return reduceIntegers<int8_t>;
    case napi_uint8_array:
      return reduceIntegers<uint8_t>;
    case napi_int16_array:
      return reduceIntegers<int16_t>;
    case napi_uint16_array:
      return reduceIntegers<uint16_t>;
    case napi_int32_array:
      return reduceIntegers<int32_t>;
    case napi_uint32_array:
      return reduceIntegers<uint32_t>;
    case napi_bigint64_array:
      return reduceIntegers<int64_t>;
    case napi_biguint64_array:
      return reduceIntegers<uint64_t>;
    case napi_float32_array:
      return reduceFloats<float>;
    case napi_float64_array:
      return reduceFloats<double>;
    default:
      return nullptr;
  }
}

Napi::Value reduce(const Call& call) {
  const std::string name = call[0].As<Napi::String>().Utf8Value();
  // A Node that cannot name Float16Array leaves the type as it finds it.
  napi_typedarray_type type = napi_uint8_clamped_array;
  napi_get_typedarray_info(call.Env(), call[1], &type, nullptr, nullptr, nullptr, nullptr);
  const Kernel kernel = kernelFor(type);
  const Bytes target = toBytes(call[1]);
  const Bytes left = toBytes(call[2]);
  const Bytes right = toBytes(call[3]);
  require(left.size == target.size && right.size == target.size, "arrays of one size");
  if (kernel != nullptr) kernel(name, {target.data, left.data, right.data, target.size});
  return Napi::Boolean::New(call.Env(), kernel != nullptr);
}

const Exports kExports([](Napi::Object exports) { define<reduce>(exports, "reduce"); });

}  // namespace
}  // namespace hawser
