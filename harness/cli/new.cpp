#include <fmt/core.h>

#include "harness/case/arch.hpp"
#include "harness/case/folder.hpp"
#include "harness/case/manifest_writer.hpp"
#include "harness/case/npy.hpp"
#include "harness/case/source.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/toolkits.hpp"
#include "harness/jit/nvcc.hpp"
#include "harness/scaffold/compile_commands.hpp"
#include "harness/scaffold/kernels.hpp"
#include "harness/scaffold/overrides.hpp"
#include "harness/scaffold/project_cases.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/selection.hpp"
#include "reports/tools/draft.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

struct NewFlags {
  std::string source;
  std::string kernel;
  std::vector<std::string> macros;
  std::vector<std::string> include_folders;
  std::vector<std::string> options;
  std::string toolkit;
  std::string arch;
  std::string out;
  std::string compiler;
  std::string compile_commands;
  bool installs = false;
  bool force = false;
  std::optional<double> timeout_seconds;
  OverrideFlags overrides;
};

/// The flags that the source's project builds it with, if a compilation database has them.
std::optional<ProjectFlags> project_flags(const NewFlags& flags, const Path& source) {
  if (flags.compile_commands.empty()) {
    const std::optional<Path> database = find_compile_commands(source);
    return database ? flags_of(source, *database) : std::nullopt;
  }
  if (flags.compile_commands == "none") {
    return std::nullopt;
  }
  const Path given = flags.compile_commands;
  std::optional<ProjectFlags> found =
      flags_of(source, fs::is_directory(given) ? given / "compile_commands.json" : given);
  if (!found) {
    throw Error("--compile-commands: {} has no nvcc command for {}", given.string(), flags.source);
  }
  return found;
}

/// What the flags say of any source.
Case common_case(const NewFlags& flags) {
  Case test_case{.selector = flags.source,
                 .program = {.options = flags.options},
                 .kernel = flags.kernel,
                 .timeout_seconds = flags.timeout_seconds};
  for (const std::string& macro : flags.macros) {
    test_case.program.options.push_back("-D" + macro);
  }
  for (const std::string& folder : flags.include_folders) {
    if (!fs::is_directory(folder)) {
      throw Error("-I: there is no folder {}", folder);
    }
    test_case.program.include_folders.push_back(fs::canonical(folder));
  }
  if (std::ranges::any_of(flags.options, sets_arch)) {
    throw Error("--option: kerndiff sets the arch itself; give it with --arch");
  }
  if (!flags.arch.empty()) {
    if (!arch_number(flags.arch)) {
      throw Error("--arch: '{}' is not an arch such as sm_80 or sm_90a", flags.arch);
    }
    test_case.archs = {flags.arch};
  }
  return test_case;
}

Case case_of(const NewFlags& flags) {
  Source source = read_source("", flags.source);
  if (source.language != Language::cuda &&
      !(flags.macros.empty() && flags.include_folders.empty() && flags.compiler.empty())) {
    throw Error("{} for a .cu source", flags.compiler.empty() ? "-D and -I are" : "--compiler is");
  }
  Case test_case = common_case(flags);
  test_case.name = source.path.stem();
  test_case.source() = std::move(source);
  return test_case;
}

Setting setting_of(const NewFlags& flags) {
  const std::vector<Toolkit> toolkits =
      select_toolkits(flags.toolkit, built_in_catalogue(), ToolkitCache());
  if (!flags.toolkit.empty() && toolkits.size() != 1) {
    throw Error("--toolkit: that names {} releases; give one", toolkits.size());
  }
  return {toolkits.back(),
          open_driver("emulator"),
          {flags.arch.empty() ? std::string(portable_arch) : flags.arch}};
}

/// The setting with a toolkit that has nvcc. Unless one was named, another release may stand in.
/// Nothing if there is none.
std::optional<Setting> with_nvcc(const NewFlags& flags, const Case& test_case, Setting setting) {
  if (flags.installs && setting.toolkit.origin == Origin::cache) {
    toolkits_install_command(setting.release(), "", stderr, nvcc_needs_of({&test_case, 1}));
  }
  for (const Toolkit& toolkit :
       select_toolkits(flags.toolkit, built_in_catalogue(), ToolkitCache())) {
    if (!toolkit.nvcc.empty()) {
      setting.toolkit = toolkit;
    }
  }
  return setting.toolkit.nvcc.empty() ? std::nullopt : std::optional(setting);
}

/// nvcc gets a file that the user or its project gives to nvcc, and one that NVRTC refuses.
void choose_compiler(const NewFlags& flags, Executor& executor, Case& test_case, Setting& setting) {
  const std::optional<CudaCompiler> wanted = from_name<CudaCompiler>(flags.compiler);
  if (test_case.source().language != Language::cuda || wanted == CudaCompiler::nvrtc) {
    return;
  }
  const std::optional<ProjectFlags> project = project_flags(flags, test_case.source().path);
  if (!wanted && !project) {
    const std::optional<Failure> refusal = executor.compile(test_case, setting).failure;
    if (!refusal || refusal->kind != Failure::Kind::reported || refusal->stage != Stage::compile) {
      return;
    }
  }
  Case for_nvcc = test_case;
  ProgramSpec& program = for_nvcc.program;
  program.compiler = CudaCompiler::nvcc;
  if (project) {
    program.options.insert(program.options.begin(), project->options.begin(),
                           project->options.end());
    std::ranges::copy(project->include_folders, std::back_inserter(program.include_folders));
  }
  const std::optional<Setting> chosen = with_nvcc(flags, for_nvcc, setting);
  if (!chosen && (wanted || (project && !flags.compile_commands.empty()))) {
    throw Error("toolkit {} lacks nvcc", setting.release())
        .with_remedy("add --install, which gets it where a package has it");
  }
  if (project) {
    fmt::print(
        stderr, "{} {}\n",
        chosen ? "taking its flags from" : "without nvcc, which --install gets, it cannot use",
        printable(project->database.string()));
  }
  if (chosen) {
    test_case = std::move(for_nvcc);
    setting = *chosen;
  }
}

void refuse_to_replace(const Path& file, bool force) {
  if (fs::is_directory(file)) {
    throw Error("{} is a folder; name the manifest itself with --out", file.string());
  }
  if (!force && fs::exists(fs::symlink_status(file))) {
    throw Error("{} exists; replace it with --force, or name another with --out", file.string());
  }
}

void write_files(const Scaffold& scaffold) {
  std::map<Path, Buffer> arrays = array_files(scaffold.draft.test_case);
  for (const InputSet& set : scaffold.input_sets) {
    if (set.draft.problem.empty()) {
      arrays.merge(array_files(set.draft.test_case));
    }
  }
  for (const auto& [path, contents] : arrays) {
    write_file(path, to_npy(contents));
  }
  write_file(scaffold.draft.test_case.manifest, annotated_manifest(scaffold));
}

int new_project_command(const NewFlags& flags, const CLI::App& command) {
  for (const char* name :
       {"--kernel", "--grid", "--block", "--shared-bytes", "--count", "--arg", "--inputs",
        "--toolkit", "--compiler", "--compile-commands", "--install"}) {
    if (command.count(name) > 0) {
      throw Error("{} is for one source, and {} is a compilation database", name, flags.source);
    }
  }
  if (flags.out.empty() || (fs::exists(flags.out) && !fs::is_directory(flags.out))) {
    throw Error("name a folder for the manifests of {} with --out", flags.source);
  }
  const ProjectCases cases = cases_of_project(
      flags.source, fs::weakly_canonical(fs::absolute(flags.out)), common_case(flags));
  for (const auto& [file, text] : cases.files) {
    refuse_to_replace(file, flags.force);
  }
  for (const auto& [file, text] : cases.files) {
    write_file(file, text);
  }
  for (const std::string& reason : cases.left_out) {
    fmt::print(stderr, "left out: {}\n", printable(reason));
  }
  fmt::print("wrote {} to {}\n", counted(cases.count, "compile-only manifest"),
             printable(flags.out));
  if (cases.count > 0) {
    fmt::print("check them with: kerndiff run {} --route cubin --install --toolkit RELEASES\n",
               printable(shell_word(flags.out)));
  }
  return cases.left_out.empty() ? 0 : 1;
}

int new_command(const NewFlags& flags) {
  Case source = case_of(flags);
  if (!flags.out.empty() && !fs::is_directory(flags.out) && !is_json_name(flags.out)) {
    throw Error("--out: '{}' does not end in .json", flags.out);
  }
  Setting setting = setting_of(flags);
  // The kernels of a file share its builds.
  Executor executor({.keeps_everything = true});
  choose_compiler(flags, executor, source, setting);
  const std::vector<Case> cases = cases_for_kernels(executor, source, setting, flags.out);
  for (const Case& bare : cases) {
    refuse_to_replace(bare.manifest, flags.force);
  }
  const auto has_name = [](const std::string& count) {
    return count.find('=') != std::string::npos;
  };
  if (cases.size() > 1 &&
      (!flags.overrides.values.empty() || std::ranges::any_of(flags.overrides.counts, has_name))) {
    throw Error("{} has {}, so a flag that names an argument needs --kernel", flags.source,
                counted(cases.size(), "kernel"));
  }
  bool all_run = true;
  for (const Case& bare : cases) {
    const Scaffold scaffold =
        draft_manifest(executor, setting, bare, flags.overrides, [&](std::string_view step) {
          fmt::print(stderr, "{}: {}\n", printable(bare.kernel), printable(step));
        });
    executor.forget(bare, setting);
    write_files(scaffold);
    fmt::print("{}{}{}", &bare == cases.data() ? "" : "\n", summary_of(scaffold),
               outcome_of(scaffold, setting));
    std::fflush(stdout);
    all_run = all_run && scaffold.draft.problem.empty();
  }
  return all_run ? 0 : 1;
}

}  // namespace

Action declare_new(CLI::App& command) {
  const auto flags = std::make_shared<NewFlags>();
  OverrideFlags& overrides = flags->overrides;
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return command.add_option(name, value, help)
        ->allow_extra_args(false)
        ->type_name(type)
        ->check(not_empty());
  };
  add("FILE", flags->source, "", "A .cu, .cuh, .ll or .ptx file, or a compile_commands.json")
      ->required();
  add("--kernel", flags->kernel, "NAME",
      "Such as blur or 'scale<float>' (default: each that it has)");
  add("--grid", overrides.grid, "X[,Y[,Z]]", "The number of blocks");
  add("--block", overrides.block, "X[,Y[,Z]]", "The threads of a block");
  add("--shared-bytes", overrides.shared_bytes, "N", "Dynamic shared memory")
      ->check(CLI::Range(0, 227 * 1024).description(""));
  add("--count", overrides.counts, "[NAME=]N",
      "The kernel's first size, or the length of that buffer");
  add("--arg", overrides.values, "NAME=VALUE",
      "A number, a list, or for a buffer LOW..HIGH or FILE.npy");
  add("--inputs", overrides.input_kinds, "SET",
      "The inputs to add to the ordinary ones (default: edges,wide,whole,branches)");
  add("-D", flags->macros, "NAME[=VALUE]", "Define a macro");
  add("-I", flags->include_folders, "DIR", "A folder of headers");
  add("--option", flags->options, "OPTION", "For the compiler, as in --option=--use_fast_math");
  add("--toolkit", flags->toolkit, "VERSION",
      "The release to try it with (default: the newest installed)");
  add("--compiler", flags->compiler, "NAME",
      "nvrtc or nvcc (default: nvcc if NVRTC refuses the file)")
      ->check(one_of<CudaCompiler>());
  add("--compile-commands", flags->compile_commands, "FILE",
      "Take the file's flags from this database, or none (default: the nearest)");
  command.add_flag("--install", flags->installs,
                   "Download nvcc and library headers if they are needed");
  add("--arch", flags->arch, "ARCH", "For a kernel that needs more than sm_80");
  add("--timeout", flags->timeout_seconds, "SECONDS", "Limit for each stage (default: 60)")
      ->check(CLI::Range(0.001, 1e6).description(""));
  add("--out", flags->out, "FILE",
      "The manifest, or a folder for several (default: beside the source)");
  command.add_flag("--force", flags->force, "Replace a manifest that is there");
  return [flags, &command] {
    return is_json_name(flags->source) ? new_project_command(*flags, command) : new_command(*flags);
  };
}

}  // namespace kerndiff
