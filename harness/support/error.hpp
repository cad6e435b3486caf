#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace kerndiff {

/// Bad input, a broken set-up, or a failure of kerndiff itself. The text is complete and meant for
/// the user. What a compiler or a kernel does wrong is a value instead.
class Error : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Error(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}

  /// The same error, and after a semicolon what the user can do about it, unless that is empty.
  Error with_remedy(std::string_view remedy) const {
    Error whole("{}{}{}", what(), remedy.empty() ? "" : "; ", remedy);
    whole.cause_size_ = cause().size();
    return whole;
  }

  /// The two parts of the text. The remedy is empty unless one was added.
  std::string_view cause() const { return std::string_view(what()).substr(0, cause_size_); }
  std::string_view remedy() const {
    const std::string_view rest = std::string_view(what()).substr(cause().size());
    return rest.empty() ? rest : rest.substr(std::strlen("; "));
  }

 private:
  std::size_t cause_size_ = std::string_view::npos;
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
