#pragma once

// The commands that run no matrix: their flags, and the call that carries each out. A command
// throws Error for bad input.

#include <cstdio>
#include <string>
#include <vector>

#include "harness/results/tally.hpp"

namespace kerndiff {

void list_command(const std::vector<std::string>& selectors);

struct DoctorFlags {
  std::vector<std::string> toolkits;
  std::vector<std::string> drivers;
  std::vector<std::string> archs;
  bool json = false;
};

ExitStatus doctor_command(const DoctorFlags& flags);

void toolkits_list_command();
/// `client` is "pip", "conda" or empty.
void toolkits_install_command(const std::string& set, const std::string& client,
                              std::FILE* news = stdout);
void toolkits_remove_command(const std::string& set);

}  // namespace kerndiff
