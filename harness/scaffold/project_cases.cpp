#include "harness/scaffold/project_cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "harness/case/manifest_writer.hpp"
#include "harness/case/source.hpp"
#include "harness/jit/nvcc.hpp"
#include "harness/scaffold/compile_commands.hpp"
#include "harness/support/error.hpp"

namespace kerndiff {
namespace {

/// A project's file may take minutes to compile, as a single kernel hardly does.
constexpr double project_timeout_seconds = 1200;

Path common_folder_of(const std::vector<ProjectCompile>& compiles) {
  Path common = compiles.front().source.parent_path();
  for (const ProjectCompile& compile : compiles) {
    while (*compile.source.lexically_relative(common).begin() == "..") {
      common = common.parent_path();
    }
  }
  return common;
}

Case case_for(const ProjectCompile& compile, const Case& common) {
  Case test_case = common;
  test_case.selector = compile.source;
  test_case.timeout_seconds = common.timeout_seconds.value_or(project_timeout_seconds);
  if (common.archs.empty() && !compile.arch.empty()) {
    test_case.archs = {compile.arch};
  }
  ProgramSpec& program = test_case.program;
  program.compiler = CudaCompiler::nvcc;
  program.options.insert(program.options.begin(), compile.flags.options.begin(),
                         compile.flags.options.end());
  program.include_folders.insert(program.include_folders.begin(),
                                 compile.flags.include_folders.begin(),
                                 compile.flags.include_folders.end());
  refuse_shell_text(test_case);
  test_case.source().path = compile.source;
  return test_case;
}

}  // namespace

ProjectCases cases_of_project(const Path& database, const Path& folder, const Case& common) {
  const std::vector<ProjectCompile> compiles = compiles_in(database);
  if (compiles.empty()) {
    throw Error("{} has no nvcc command for CUDA C++", database.string());
  }
  const Path root = common_folder_of(compiles);
  ProjectCases cases;
  std::set<std::string> seen;
  for (const ProjectCompile& compile : compiles) {
    try {
      read_file(compile.source, source_size_limit);
      Case test_case = case_for(compile, common);
      if (!seen.insert(manifest_text(test_case, {folder})).second) {
        continue;
      }
      const Path stem = folder / compile.source.lexically_relative(root).replace_extension();
      Path manifest = stem.string() + ".json";
      for (int number = 2; cases.files.contains(manifest); ++number) {
        manifest = fmt::format("{}-{}.json", stem.string(), number);
      }
      const Path place = manifest.parent_path();
      if (compile.source.extension() != ".cu") {
        // A manifest tells a source's language by its name.
        test_case.source().path = Path(manifest).replace_extension(".cu");
        test_case.program.include_folders.push_back(compile.source.parent_path());
        cases.files[test_case.source().path] =
            fmt::format("#include \"{}\"\n", compile.source.lexically_relative(place).string());
      }
      cases.files[manifest] = manifest_text(test_case, {place});
      ++cases.count;
    } catch (const Error& error) {
      cases.left_out.emplace_back(error.what());
    }
  }
  return cases;
}

}  // namespace kerndiff
