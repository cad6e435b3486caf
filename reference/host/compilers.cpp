#include "reference/host/compilers.hpp"

#include "harness/support/error.hpp"
#include "harness/support/process.hpp"

namespace kerndiff {
namespace {

std::optional<Path> chosen_by(const char* variable) {
  const auto chosen = environment(variable);
  std::optional<Path> program = chosen ? find_program(*chosen) : std::nullopt;
  if (chosen && !program) {
    throw Error("{} is '{}', but there is no such program", variable, *chosen);
  }
  return program;
}

/// A linter's package brings a clang without them.
bool has_sanitizers(const Path& clang) {
  const Path root = std::filesystem::canonical(clang).parent_path().parent_path();
  return !find_paths(root, "lib/clang/*/lib/*/libclang_rt.msan*").empty();
}

}  // namespace

Path usual_compiler() {
  if (const auto program = chosen_by("KERNDIFF_HOST_CXX")) {
    return *program;
  }
  for (const char* name : {"g++", "clang++"}) {
    if (const auto program = find_program(name)) {
      return *program;
    }
  }
  throw Error("the host reference needs a C++ compiler: install g++, or set KERNDIFF_HOST_CXX");
}

std::optional<Path> newest_clang() {
  constexpr int oldest = 14;
  constexpr int beyond_newest = 40;
  if (std::optional<Path> chosen = chosen_by("KERNDIFF_CLANG")) {
    return chosen;
  }
  std::optional<Path> newest;
  for (int version = beyond_newest; version >= oldest; --version) {
    std::optional<Path> program = find_program(fmt::format("clang++-{}", version));
    if (program && has_sanitizers(*program)) {
      return program;
    }
    newest = newest ? newest : program;
  }
  return newest ? newest : find_program("clang++");
}

bool is_clang(const Path& compiler) {
  return std::filesystem::canonical(compiler).filename().string().starts_with("clang");
}

}  // namespace kerndiff
