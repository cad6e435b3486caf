#pragma once

#include "harness/cli/run_flags.hpp"
#include "harness/support/error.hpp"

namespace kerndiff {

/// A case or a compiler is missing or broken, as it may be at one commit and not at the next.
class Untestable : public Error {
  using Error::Error;
};

/// The items of a SET flag, each once.
std::vector<std::string> items_of(const std::vector<std::string>& values);

/// "2/8". Empty text means the whole plan.
Shard read_shard(const std::string& text);

DriverSelection open_drivers(const ExecutionFlags& flags);

/// All that the flags ask for but the drivers, which are not opened.
Matrix read_matrix(const RunFlags& flags);
Matrix read_matrix_without_toolkits(const RunFlags& flags);
Matrix read_matrix_without_cases(const RunFlags& flags);

/// Those that its cases name.
void install_reference_toolkits(const Matrix& matrix);

}  // namespace kerndiff
