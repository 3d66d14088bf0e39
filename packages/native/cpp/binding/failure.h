#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

namespace hawser {

// Reaches JavaScript as an Error with this `code`.
struct Failure : std::runtime_error {
  Failure(std::string code, const std::string& message)
      : std::runtime_error(message), code(std::move(code)) {}
  std::string code;
};

inline void require(bool condition, const char* expectation) {
  if (!condition) throw Failure("EINVAL", std::string("expected ") + expectation);
}

// Passes a system call's result on, or throws its errno.
template <typename Result>
Result checked(Result result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

}  // namespace hawser
