#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace kerndiff {

/// Bad input, a broken set-up, or a failure of kerndiff itself. The text is complete and meant for
/// the user. What a compiler or a kernel does wrong is a value instead.
class Error : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Error(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

/// Returns a system call's result, or throws "cannot WHAT: CAUSE" if it is negative.
template <class Result>
Result checked(Result result, std::string_view what) {
  if (result < 0) {
    throw Error("cannot {}: {}", what, std::strerror(errno));
  }
  return result;
}

}  // namespace kerndiff
