#include "harness/cli/execute.hpp"
#include "harness/run/staged_run.hpp"

namespace kerndiff {

ExitStatus finish_command(const std::string& folder, const ExecutionFlags& flags) {
  const StagedRun staged(folder);
  return execute_matrix(staged.matrix(), staged, flags, flags.out.empty() ? folder : flags.out);
}

}  // namespace kerndiff
