#include "harness/cli/matrix_flags.hpp"

#include <re2/re2.h>

#include "harness/case/arch.hpp"
#include "harness/case/suite.hpp"
#include "harness/case/tables/replay.hpp"
#include "harness/cli/drivers.hpp"
#include "harness/cli/toolkits.hpp"
#include "harness/jit/nvcc.hpp"
#include "harness/support/error.hpp"
#include "harness/toolkit/selection.hpp"

namespace kerndiff {
namespace {

/// An error from `step` names the matrix file, if that is where the key's value came from.
template <class Step>
auto placed(const RunFlags& flags, const char* key, Step step) {
  try {
    return step();
  } catch (const Error& error) {
    if (!flags.keys_from_file.contains(key)) {
      throw;
    }
    throw Error("{}: {}: {}", flags.matrix_file, key, error.what());
  }
}

std::vector<OptionSet> read_option_sets(const RunFlags& flags) {
  std::vector<OptionSet> sets;
  const auto set_named = [&](const std::string& name) -> OptionSet& {
    const auto found = std::ranges::find(sets, name, &OptionSet::name);
    return found != sets.end() ? *found : sets.emplace_back(name);
  };
  for (const std::string& word : flags.option_sets) {
    if (const std::size_t equals = word.find('='); equals != std::string::npos) {
      set_named(word.substr(0, equals)).options.push_back(word.substr(equals + 1));
      continue;
    }
    for (const std::string& name : items_of({word})) {
      const auto defined = std::ranges::find(flags.defined_sets, name, &OptionSet::name);
      set_named(name) = defined != flags.defined_sets.end() ? *defined : set_named(name);
    }
  }
  for (const OptionSet& set : sets) {
    if (const std::string problem = problem_with(set); !problem.empty()) {
      throw Error("--option-set: {}", problem);
    }
  }
  return sets;
}

std::vector<Case> read_cases(const RunFlags& flags, Depth depth) {
  const JudgingFlags& judging = flags.execution.judging;
  std::vector<Path> other_files(judging.known.begin(), judging.known.end());
  other_files.insert(other_files.end(), {flags.matrix_file, judging.write_known});
  std::erase(other_files, "");
  std::vector<Case> cases =
      select_cases(flags.selectors, built_in_suite(),
                   depth == Depth::quick ? Variants::quick : Variants::all, other_files);
  if (!flags.inputs.empty()) {
    std::ranges::for_each(cases, [&](Case& one) { replay_inputs(one, flags.inputs); });
  }
  return cases;
}

std::vector<Toolkit> read_toolkits(const RunFlags& flags) {
  std::vector<std::string> releases = items_of(flags.toolkits);
  std::erase_if(releases, [](const std::string& item) {
    return item.find_first_not_of("0123456789.") != std::string::npos;
  });
  if (flags.installs && !releases.empty()) {
    toolkits_install_command(join(releases, ","), "", stderr);
  }
  if (flags.installs) {
    install_named_drivers(flags.execution.drivers);
  }
  return select_toolkits(join(flags.toolkits, ","), built_in_catalogue(), ToolkitCache());
}

/// Installs what the cases need for nvcc, or refuses to go on without what could be installed.
void provide_nvcc(Matrix& matrix, bool installs) {
  const NvccNeeds needs = nvcc_needs_of(matrix.cases);
  std::vector<std::string> lacking;
  for (const Release& release : needs.nvcc ? built_in_catalogue() : std::vector<Release>{}) {
    const auto toolkit = std::ranges::find(matrix.toolkits, release.version, &Toolkit::version);
    // A header may be included only under a condition, so a compile must show that it is needed.
    if (toolkit != matrix.toolkits.end() &&
        can_add(*toolkit, release, installs ? needs : NvccNeeds{true})) {
      lacking.push_back(release.version.text());
    }
  }
  if (lacking.empty()) {
    return;
  }
  if (!installs) {
    throw Error("not installed: nvcc of toolkit {}", join(lacking, ", "))
        .with_remedy("add --install");
  }
  toolkits_install_command(join(lacking, ","), "", stderr, needs);
  for (Toolkit& toolkit : matrix.toolkits) {
    if (toolkit.origin == Origin::cache) {
      toolkit = ToolkitCache().find(toolkit.version).value();
    }
  }
}

/// All but the cases, toolkits and drivers.
Matrix read_settings(const RunFlags& flags) {
  Matrix matrix{.archs = items_of(flags.archs),
                .depth = from_name<Depth>(flags.depth).value_or(Depth::quick),
                .timeout_seconds = flags.timeout_seconds.value_or(default_timeout_seconds),
                .compile_mebibytes = flags.compile_mebibytes.value_or(default_compile_mebibytes),
                .option_sets = read_option_sets(flags),
                .exclusions = flags.exclusions,
                .shard = read_shard(flags.execution.shard)};
  for (const std::string& arch : matrix.archs) {
    if (!arch_number(arch)) {
      throw Error("--arch: '{}' is not an arch such as sm_80 or sm_90a", arch);
    }
  }
  for (const std::string& name : items_of(flags.routes)) {
    const std::optional<Route> route = from_name<Route>(name);
    if (!route) {
      throw Error("--route: '{}' is not one of ptx, cubin and lto", name);
    }
    matrix.routes.push_back(*route);
  }
  return matrix;
}

}  // namespace

void install_reference_toolkits(const Matrix& matrix) {
  std::vector<std::string> releases;
  std::vector<Case> compared;
  for (const Case& test_case : matrix.cases) {
    if (!test_case.reference_toolkit.empty()) {
      releases.push_back(test_case.reference_toolkit);
      compared.push_back(test_case);
    }
  }
  if (!releases.empty()) {
    toolkits_install_command(join(items_of(releases), ","), "", stderr, nvcc_needs_of(compared));
  }
}

std::vector<std::string> items_of(const std::vector<std::string>& values) {
  std::vector<std::string> items;
  for (const std::string& value : values) {
    for (const std::string_view item : split(value, ',')) {
      if (std::ranges::count(items, trim(item)) == 0) {
        items.emplace_back(trim(item));
      }
    }
  }
  return items;
}

Shard read_shard(const std::string& text) {
  static const RE2 pattern(R"((\d{1,6})/(\d{1,6}))");
  Shard shard;
  if (!text.empty() &&
      (!RE2::FullMatch(text, pattern, &shard.index, &shard.count) || shard.index < 1 ||
       shard.index > shard.count || shard.count > most_shards)) {
    throw Error("--shard: '{}' is not I/N, with I from 1 to N and N at most {}", text, most_shards);
  }
  return shard;
}

DriverSelection open_drivers(const ExecutionFlags& flags) {
  try {
    return select_drivers(join(flags.drivers, ","), join(flags.devices, ","));
  } catch (const Error& error) {
    throw Error("{}{}", flags.place_of_drivers, error.what());
  }
}

Matrix read_matrix_without_toolkits(const RunFlags& flags) {
  Matrix matrix = read_settings(flags);
  try {
    matrix.cases = placed(flags, "cases", [&] { return read_cases(flags, matrix.depth); });
  } catch (const Error& error) {
    throw Untestable("{}", error.what());
  }
  if (flags.installs) {
    install_reference_toolkits(matrix);
  }
  return matrix;
}

Matrix read_matrix(const RunFlags& flags) {
  Matrix matrix = read_matrix_without_toolkits(flags);
  matrix.toolkits = placed(flags, "toolkits", [&] { return read_toolkits(flags); });
  provide_nvcc(matrix, flags.installs);
  return matrix;
}

Matrix read_matrix_without_cases(const RunFlags& flags) {
  Matrix matrix = read_settings(flags);
  matrix.toolkits = read_toolkits(flags);
  return matrix;
}

}  // namespace kerndiff
