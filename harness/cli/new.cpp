#include <fmt/core.h>

#include "harness/case/arch.hpp"
#include "harness/case/folder.hpp"
#include "harness/case/manifest_writer.hpp"
#include "harness/case/npy.hpp"
#include "harness/case/source.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/scaffold/kernels.hpp"
#include "harness/scaffold/overrides.hpp"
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
  bool force = false;
  std::optional<double> timeout_seconds;
  OverrideFlags overrides;
};

Case case_of(const NewFlags& flags) {
  Source source = read_source("", flags.source);
  Case test_case{.name = source.path.stem(),
                 .selector = flags.source,
                 .program = {{std::move(source)}, flags.options},
                 .kernel = flags.kernel,
                 .timeout_seconds = flags.timeout_seconds};
  if (test_case.source().language != Language::cuda &&
      !(flags.macros.empty() && flags.include_folders.empty())) {
    throw Error("-D and -I are for a .cu source");
  }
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

int new_command(const NewFlags& flags) {
  const Case source = case_of(flags);
  if (!flags.out.empty() && !fs::is_directory(flags.out) && !is_json_name(flags.out)) {
    throw Error("--out: '{}' does not end in .json", flags.out);
  }
  const Setting setting = setting_of(flags);
  Executor executor;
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
  add("FILE", flags->source, "", "A .cu, .ll or .ptx file")->required();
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
      "The inputs to add to the ordinary ones (default: edges,wide,whole)");
  add("-D", flags->macros, "NAME[=VALUE]", "Define a macro");
  add("-I", flags->include_folders, "DIR", "A folder of headers");
  add("--option", flags->options, "OPTION", "For NVRTC or libNVVM, as in --option=--use_fast_math");
  add("--toolkit", flags->toolkit, "VERSION",
      "The release to try it with (default: the newest installed)");
  add("--arch", flags->arch, "ARCH", "For a kernel that needs more than sm_80");
  add("--timeout", flags->timeout_seconds, "SECONDS", "Limit for each stage (default: 60)")
      ->check(CLI::Range(0.001, 1e6).description(""));
  add("--out", flags->out, "FILE", "The manifest (default: beside the source)");
  command.add_flag("--force", flags->force, "Replace a manifest that is there");
  return [flags] { return new_command(*flags); };
}

}  // namespace kerndiff
