// Writes the PTX that a real compiler makes of the suite, for the fuzzer to start from.

#include <fmt/core.h>

#include "harness/case/manifest.hpp"
#include "harness/case/suite.hpp"
#include "harness/jit/compiler.hpp"
#include "harness/toolkit/install.hpp"

namespace kerndiff {
namespace {

constexpr Limits limits{60, 4096 * mebibyte};

void write_seeds(const Path& folder) {
  const std::vector<Toolkit> toolkits = ToolkitCache().list();
  const Compiler compiler(toolkits.at(toolkits.size() - 1));
  std::size_t count = 0;
  for (const Path& manifest :
       find_paths(built_in_suite(), "{control,convert,integer,memory,ptx,threads}/*.json")) {
    const Build build = ++count % 4 == 0 ? Build::debug : Build::own;
    write_file(folder / fmt::format("{}.ptx", count),
               compiler.compile(read_case(manifest), {"sm_90"}, limits, build).ptx);
  }
}

}  // namespace
}  // namespace kerndiff

int main(int count, char** arguments) try {
  if (count != 2) {
    throw std::invalid_argument("usage: write_seeds FOLDER");
  }
  kerndiff::write_seeds(arguments[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
