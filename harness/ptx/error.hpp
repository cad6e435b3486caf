#pragma once

#include <stdexcept>
#include <string>

namespace kerndiff::ptx {

/// Why text gives no syntax tree.
class ParseError : public std::runtime_error {
 public:
  enum class Cause {
    not_ptx,
    newer_version,
    /// No driver would take it. This blames whoever wrote it, so in doubt use `unsupported`.
    invalid,
    /// It may well be valid. The message is a noun phrase, such as "32-bit addresses".
    unsupported,
  };

  ParseError(Cause cause, const std::string& message)
      : std::runtime_error(message), cause_(cause) {}

  static ParseError invalid(unsigned line, const std::string& what) {
    return {Cause::invalid, "line " + std::to_string(line) + ": " + what};
  }
  static ParseError unsupported(const std::string& feature) {
    return {Cause::unsupported, feature};
  }

  Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

}  // namespace kerndiff::ptx
