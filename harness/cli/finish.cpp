#include "harness/cli/commands.hpp"
#include "harness/cli/execute.hpp"
#include "harness/cli/matrix_flags.hpp"
#include "harness/cli/options.hpp"
#include "harness/run/staged_run.hpp"

namespace kerndiff {
namespace {

int finish_command(const std::string& folder, const ExecutionFlags& flags) {
  auto [matrix, toolkits, cache] = open_staged_run(folder);
  if (const Shard shard = read_shard(flags.shard); !flags.shard.empty()) {
    if (matrix.shard.count > 1 && matrix.shard != shard) {
      throw Error("--shard: {} holds only shard {}", folder, matrix.shard.text());
    }
    matrix.shard = shard;
  }
  ExecutorOptions options = executor_options(matrix, flags);
  options.disk = cache;
  Executor executor(std::move(options));
  const RunRecord run = execute_matrix(executor, std::move(matrix), flags,
                                       flags.out.empty() ? folder : flags.out, &toolkits);
  return static_cast<int>(run.conclusion.exit_status);
}

}  // namespace

Action declare_finish(CLI::App& command) {
  const auto flags = std::make_shared<ExecutionFlags>();
  const auto folder = std::make_shared<std::string>();
  add_text(command, "DIR", "", *folder, "The compiled run")->required();
  add_execution_flags(command, *flags, "the compiled run's folder");
  return [folder, flags] { return finish_command(*folder, *flags); };
}

}  // namespace kerndiff
