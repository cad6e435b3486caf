// The stand-in's scripts call this as: kerndiff-nvcc NAME REAL_TOOL ARGUMENT...
// For nvcc, the stand-in's folder and the host compiler come before the arguments.

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <map>

#include "harness/capture/nvcc/program/program.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

std::vector<char*> argument_list(const Path& name, const Words& arguments) {
  std::vector<char*> list{const_cast<char*>(name.c_str())};
  for (const std::string& argument : arguments) {
    list.push_back(const_cast<char*>(argument.c_str()));
  }
  list.push_back(nullptr);
  return list;
}

int become_nvcc(const Path& nvcc, Words words) {
  const Path stand_in = words.at(0);
  const std::string host_compiler = words.at(1);
  words.erase(words.begin(), words.begin() + 2);
  const Words arguments = nvcc_arguments(words, stand_in, host_compiler);
  // Under this name it reads the stand-in's profile.
  const Path name = stand_in / "bin/nvcc";
  return checked(execv(nvcc.c_str(), argument_list(name, arguments).data()),
                 "run " + nvcc.string());
}

}  // namespace

int run_tool(const Path& tool, const Words& arguments) {
  unsetenv("LD_AUDIT");  // What NVIDIA's tools ask of its libraries is no JIT compile to record.
  pid_t child = 0;
  if (const int failure = posix_spawn(&child, tool.c_str(), nullptr, nullptr,
                                      argument_list(tool, arguments).data(), environ)) {
    throw Error("cannot run {}: {}", tool.string(), std::strerror(failure));
  }
  int status = 0;
  checked(waitpid(child, &status, 0), "wait for " + tool.string());
  constexpr int signalled = 128;
  return WIFEXITED(status) ? WEXITSTATUS(status) : signalled + WTERMSIG(status);
}

}  // namespace kerndiff::capture

int main(int count, char** words) {
  using namespace kerndiff;
  using namespace kerndiff::capture;
  try {
    const std::map<std::string_view, int (*)(const Path&, Words)> tools{
        {"nvcc", become_nvcc},
        {"cicc", run_cicc},
        {"ptxas", run_ptxas},
        {"fatbinary", run_fatbinary},
        {"nvlink", run_nvlink}};
    if (count < 3 || !tools.contains(words[1])) {
      throw Error("this program is only for the toolkit that `kerndiff capture` prepares");
    }
    return tools.at(words[1])(words[2], Words(words + 3, words + count));
  } catch (const std::exception& error) {
    fmt::print(stderr, "kerndiff: nvcc: {}\n", printable(error.what()));
    return 1;
  }
}
