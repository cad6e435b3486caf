#include "harness/cli/options.hpp"

namespace kerndiff {

CLI::Validator not_empty() {
  return {[](const std::string& value) { return trim(value).empty() ? "the value is empty" : ""; },
          ""};
}

CLI::Option* add_set(CLI::App& command, const char* name, std::vector<std::string>& values,
                     const char* help) {
  return command.add_option(name, values, help)
      ->allow_extra_args(false)
      ->type_name("SET")
      ->check(not_empty());
}

CLI::Option* add_text(CLI::App& command, const char* name, const char* type, std::string& value,
                      const std::string& help) {
  return command.add_option(name, value, help)->type_name(type)->check(not_empty());
}

void add_known_flags(CLI::App& command, JudgingFlags& flags) {
  add_set(command, "--known", flags.known, "A file of known failures, or built-in for the suite's")
      ->type_name("FILE");
  add_set(command, "--fail-on", flags.fail_on,
          "What else fails: drifted, error-changed, warnings-changed, costlier or stale");
  command.add_flag(
      "--allow-no-launch", flags.allows_no_launch,
      "Accept a toolkit whose compiles were checked, but whose launches were all skipped");
}

void add_judging_flags(CLI::App& command, JudgingFlags& flags) {
  add_text(command, "--baseline", "DIR", flags.baseline,
           "Earlier results; only what got worse since then fails");
  add_known_flags(command, flags);
  add_text(command, "--write-known", "FILE", flags.write_known,
           "Add an entry to this file for each failure that is not known yet");
  command
      .add_option("--max-inconclusive", flags.inconclusive_limit,
                  "The share of inconclusive results that still exits 0 (default: 5)")
      ->type_name("PERCENT")
      ->check(CLI::Range(0.0, 100.0).description(""));
}

void add_execution_flags(CLI::App& command, ExecutionFlags& flags, const std::string& default_out) {
  add_set(command, "--driver", flags.drivers, driver_help);
  add_set(command, "--device", flags.devices, "GPUs by number, or all (default: 0)");
  add_text(command, "--out", "DIR", flags.out, "Where results go (default: " + default_out + ")");
  command.add_flag("--overwrite", flags.overwrite, "Replace what --out holds");
  command.add_flag("--resume", flags.resume, "Do only what is missing from the run in --out")
      ->excludes("--overwrite");
  add_text(command, "--shard", "I/N", flags.shard, "Run only this part of the cases, from 1");
  command.add_option("-j,--jobs", flags.jobs, "Jobs at a time (default: one for each core)")
      ->check(CLI::Range(1, 4096).description(""));
  command
      .add_option("--retries", flags.retries,
                  "How often an unexpected result is run again, to find flakes (default: 1)")
      ->check(CLI::Range(0, 100).description(""));
  command.add_flag("--keep-code", flags.keep_code, "Keep the PTX of passes too, for later diffs");
  command.add_flag("--save-buffers", flags.save_buffers,
                   "Keep each launch's inputs, expected and observed values as .npy files");
  add_text(command, "--changed-since", "DIR", flags.changed_since,
           "Launch only the cases whose PTX or machine code differs from these results'");
  add_judging_flags(command, flags.judging);
}

void add_case_flags(CLI::App& command, RunFlags& flags) {
  add_set(command, "--arch", flags.archs,
          "Such as sm_80 (default: the case's own, else the device's)");
  add_set(command, "--route", flags.routes,
          "ptx, cubin or lto (default: the case's own, else ptx)");
  add_set(command, "--option-set", flags.option_sets,
          "One of the matrix file's option sets, or one more NVRTC option for a set of that name")
      ->type_name("NAME[=OPTION]");
  command
      .add_option("--depth", flags.depth,
                  "How many inputs each math function gets (default: quick)")
      ->check(one_of<Depth>());
  add_set(command, "--input", flags.inputs,
          "Give math functions only this input: a value or LOW..HIGH for each operand")
      ->type_name("X[,Y]...");
  command
      .add_option("--timeout", flags.timeout_seconds,
                  "Limit for each stage, unless the case sets one (default: 60)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 1e6).description(""));
  command
      .add_option("--compile-memory", flags.compile_mebibytes,
                  "Limit for each compile (default: 4096)")
      ->type_name("MIB")
      ->check(CLI::Range(1, 1 << 24).description(""));
}

}  // namespace kerndiff
