#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "harness/support/process.hpp"

namespace kerndiff {

/// A program that prepares itself once and then answers each request in a fresh fork, so that no
/// request can see another's state or take the server down.
class ForkServer {
 public:
  /// Starts a program that calls serve_forks. If it ends first, throws with what it printed.
  explicit ForkServer(const Command& command);

  /// Several threads may call this at once. Given an open `output` file, the fork prints there and
  /// the outcome holds none of it. A fork that takes the file past 1 GiB dies of SIGXFSZ.
  Outcome call(std::string_view request, const Limits& limits,
               const Descriptor* output = nullptr) const;

 private:
  Child server_;
};

/// The program's side. Returns when the parent is gone.
void serve_forks(const std::function<std::string(std::string request)>& answer);

}  // namespace kerndiff
