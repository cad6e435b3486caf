#include "tests/cli/program.hpp"

#include <fmt/core.h>

namespace kerndiff {

Json without_times(Json part) {
  if (part.is_object()) {
    for (const char* key : {"started", "compile_cpu_s", "compile_peak_mib"}) {
      part.erase(key);
    }
  }
  if (part.is_structured()) {
    for (Json& member : part) {
      member = without_times(std::move(member));
    }
  }
  return part;
}

Command Program::command(const Words& arguments) {
  Command whole{{installed_path("bin/kerndiff")}};
  whole.arguments.insert(whole.arguments.end(), arguments.begin(), arguments.end());
  return whole;
}

Program::Run Program::run(Words arguments) {
  for (const auto& [flag, value] : {std::pair{"--toolkit", "13.0.88"}, {"--driver", "emulator"}}) {
    if (std::ranges::count(arguments, flag) == 0) {
      arguments.insert(arguments.end(), {flag, value});
    }
  }
  arguments.insert(arguments.begin(), "run");
  return run_into_new_folder(command(arguments));
}

Program::Run Program::run_into_new_folder(Command whole) {
  const Path out = folder() / fmt::format("out{}", ++runs_);
  if (std::ranges::count(whole.arguments, "--out") == 0) {
    whole.arguments.insert(whole.arguments.end(), {"--out", out});
  }
  const Outcome outcome = run_program(whole);
  EXPECT_EQ(outcome.ending.kind, Ending::Kind::exited) << outcome.err;
  const Path results = out / "results.json";
  return {outcome.ending.code, outcome.out, outcome.err,
          exists(results) ? Json::parse(read_file(results)) : Json()};
}

std::string Program::write_case(const std::string& source, const std::string& keys) {
  write("case/k.cu", source);
  return write("case/k.json", R"({"source": "k.cu", )" + keys + "}");
}

Program::Run Program::run_kernel(const std::string& parameters, const std::string& body,
                                 const std::string& args, Words flags) {
  flags.insert(
      flags.begin(),
      write_case(fmt::format("__global__ void k({}) {{\n  int i = threadIdx.x;\n  {}\n}}\n",
                             parameters, body),
                 R"("launch": {"grid": [1], "block": [4]}, "args": [)" + args + "]"));
  return run(flags);
}

}  // namespace kerndiff
