#pragma once

// Each command's flags, and the call that carries it out. A command throws Error for bad input.

#include <optional>
#include <string>
#include <vector>

#include "harness/judge/tally.hpp"
#include "harness/run/plan.hpp"

namespace kerndiff {

/// What `run` and `finish` share. A SET flag may be given several times.
struct ExecutionFlags {
  std::vector<std::string> drivers;
  std::string out;
  bool overwrite = false;
  unsigned jobs = 0;
  double inconclusive_limit = 5;
};

struct RunFlags {
  std::vector<std::string> selectors;
  std::vector<std::string> toolkits;
  std::vector<std::string> archs;
  std::vector<std::string> routes;
  std::string depth = "quick";
  std::vector<std::string> inputs;
  double timeout_seconds = default_timeout_seconds;
  std::size_t compile_mebibytes = default_compile_mebibytes;
  bool compile_only = false;
  ExecutionFlags execution;
};

ExitStatus run_command(const RunFlags& flags);

ExitStatus finish_command(const std::string& folder, const ExecutionFlags& flags);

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
void toolkits_install_command(const std::string& set, const std::string& client);
void toolkits_remove_command(const std::string& set);

}  // namespace kerndiff
