#pragma once

#include <string>
#include <vector>

#include "harness/scaffold/wishes.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace kerndiff {

struct NewFlags {
  std::string source;
  std::string kernel;
  std::vector<std::string> macros;
  std::vector<std::string> include_folders;
  std::vector<std::string> options;
  std::string toolkit;
  std::string arch;
  std::string out;
  bool force = false;
  std::optional<double> timeout_seconds;
  WishFlags wishes;
};

/// Throws Error for bad input, and returns the exit status.
int new_command(const NewFlags& flags);

void add_new(CLI::App& app, int& status);

}  // namespace kerndiff
