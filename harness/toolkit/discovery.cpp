#include "harness/toolkit/discovery.hpp"

#include <set>
#include <utility>

#include "harness/support/error.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

void add_lines(std::vector<Path>& roots, std::string_view text) {
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty()) {
      roots.emplace_back(line);
    }
  }
}

std::vector<Path> conda_roots() {
  std::vector<Path> roots;
  add_lines(roots, environment("CONDA_PREFIX").value_or(""));
  for (const Path& list : find_paths(environment("HOME").value_or(""), ".conda/environments.txt")) {
    add_lines(roots, read_file(list));
  }
  return roots;
}

std::vector<Path> pip_roots() {
  std::vector<Path> roots;
  if (find_program("python3")) {
    const Command print_path{{"python3", "-c", "import sys; print(*sys.path, sep='\\n')"}};
    add_lines(roots, run_program(print_path, {.seconds = 30}).out);
  }
  return roots;
}

std::vector<Path> system_roots() {
  std::vector<Path> roots = find_paths("/", "{usr/local/cuda*,opt/cuda*,usr}");
  add_lines(roots, environment("CUDA_HOME").value_or(""));
  add_lines(roots, environment("CUDA_PATH").value_or(""));
  if (const std::optional<Path> nvcc = find_program("nvcc")) {
    roots.push_back(std::filesystem::canonical(*nvcc).parent_path().parent_path());
  }
  return roots;
}

/// A library that is unreadable or damaged is no toolkit, and no reason to stop.
std::optional<Version> version_if_sound(const Path& library) {
  try {
    return read_version(library);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<Toolkit> discover_toolkits() {
  std::vector<Toolkit> toolkits;
  std::set<Path> seen;
  for (const auto& [origin, roots] :
       {std::pair{Origin::conda, conda_roots()}, std::pair{Origin::pip, pip_roots()},
        std::pair{Origin::system, system_roots()}}) {
    for (const Path& root : roots) {
      if (!std::filesystem::is_directory(root)) {
        continue;
      }
      for (const Path& library : find_nvrtc(root)) {
        const auto version = seen.insert(library).second ? version_if_sound(library) : std::nullopt;
        if (version) {
          toolkits.push_back(make_toolkit(*version, origin, root, library));
        }
      }
    }
  }
  return toolkits;
}

}  // namespace kerndiff
