#pragma once

#include <fmt/core.h>

#include "tests/cli/program.hpp"

namespace kerndiff {

class Nightly : public Program {
 protected:
  static std::string mock_gpu() { return installed_path("tests/libmock_gpu.so"); }

  /// Any command, with no flag added.
  static Run call(const Words& arguments) {
    const Outcome outcome = run_program(command(arguments));
    EXPECT_EQ(outcome.ending.kind, Ending::Kind::exited) << outcome.err;
    return {outcome.ending.code, outcome.out, outcome.err};
  }

  static Words with(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  std::string at(const std::string& name) const { return folder() / name; }

  /// The results.json of a folder, less the one thing that differs from run to run.
  Json stored(const std::string& name) const {
    return without_times(Json::parse(read_file(folder() / name / "results.json")));
  }

  /// A case that should store 1, and stores `value`.
  void write_small_case(const std::string& name, const std::string& value = "1") const {
    write("cases/" + name + ".cu", "__global__ void k(int* out) { *out = " + value + "; }\n");
    write("cases/" + name + ".json",
          fmt::format(R"({{"source": "{}.cu", "launch": {{"grid": [1], "block": [1]}},
                          "args": [{{"name": "out", "type": "i32", "expected": [1]}}]}})",
                      name));
  }

  /// Every fifth is wrong. Returns their folder.
  std::string write_small_cases(int count) const {
    for (int index = 0; index < count; ++index) {
      write_small_case(fmt::format("c{}", index), index % 5 == 4 ? "2" : "1");
    }
    return at("cases");
  }

  /// What the mock GPU has logged.
  std::string launches() const {
    return exists(folder() / "launches") ? read_file(folder() / "launches") : "";
  }

 private:
  ScopedVariable log_{"MOCK_GPU_LOG", folder() / "launches"};
};

}  // namespace kerndiff
