#pragma once

// The lists that `execve` takes.

#include <string>
#include <vector>

namespace kerndiff {

/// This process's environment under these NAME=VALUE settings.
std::vector<std::string> full_environment(const std::vector<std::string>& settings);

/// The pointers last as long as the words.
std::vector<char*> null_terminated(const std::vector<std::string>& words);

}  // namespace kerndiff
