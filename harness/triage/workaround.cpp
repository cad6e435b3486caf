#include "harness/triage/workaround.hpp"

#include <fmt/core.h>

#include "harness/case/arch.hpp"
#include "harness/case/source.hpp"
#include "harness/judge/fault.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using Kind = Attempt::Kind;
using Effect = Attempt::Effect;

/// The first of each generation. Those from sm_100 on have an optimiser of their own.
constexpr std::array other_archs{75, 80, 90, 100, 120};

Attempt attempt(Executor& executor, const Suspect& suspect, Kind kind, std::string change,
                const Setting& setting) {
  Attempt tried{kind, std::move(change), Effect::untestable, {}, setting};
  Verdict verdict;
  try {
    verdict = executor.judge(suspect.test_case, setting);
  } catch (const BrokenToolkit& broken) {
    verdict.reason = split(broken.what(), '\n').front();
  }
  const bool is_refused =
      kind == Kind::option && verdict.error && verdict.error->code_name.ends_with("INVALID_OPTION");
  if (is_free_of(suspect.verdict, verdict)) {
    tried.effect = Effect::avoids;
    if (suspect.test_case.launches() && verdict.verified != Verified::run) {
      tried.detail = "compiled, but not run";
    } else if (setting.target.route == Route::ptx && suspect.setting.target.route != Route::ptx &&
               (setting.driver.device.is_emulator || !suspect.test_case.launches())) {
      tried.detail = "no driver has compiled that PTX";
    }
  } else if (is_kept_after_edit(fault_of(suspect.verdict), fault_of(verdict))) {
    tried.effect = Effect::same_failure;
  } else {
    tried.effect =
        is_failure(verdict.status) && !is_refused ? Effect::other_failure : Effect::untestable;
    tried.detail = shortened(verdict.reason, 120);
  }
  return tried;
}

std::vector<std::string> options_worth_trying(const Suspect& suspect) {
  const Case test_case = suspect.whole_case();
  const Setting& setting = suspect.setting;
  if (test_case.source().language != Language::cuda) {
    return test_case.source().language == Language::nvvm_ir ? std::vector<std::string>{"-opt=0"}
                                                            : std::vector<std::string>{};
  }
  std::vector<std::string> options{"-G"};
  if (setting.toolkit.version >= Version{{12, 9}}) {
    options.insert(options.end(), {"--Ofast-compile=min", "--Ofast-compile=max"});
  }
  if (setting.target.route == Route::cubin) {
    options.insert(options.end(), {"--ptxas-options=-O1", "--ptxas-options=-O0"});
  }
  if (std::ranges::any_of(suspect.verdict.outputs, [](const Output& output) {
        return output.mismatches > 0 && is_float(output.type);
      })) {
    options.emplace_back("--fmad=false");
  }
  std::erase_if(options, [&](const std::string& option) {
    return std::ranges::count(test_case.program.options, option) > 0;
  });
  return options;
}

/// Positions in `releases`. Each try of a hang takes its whole limit, so a hang gets fewer.
std::vector<std::size_t> releases_worth_trying(const Suspect& suspect,
                                               std::span<const Toolkit> releases) {
  const auto same =
      std::ranges::equal_range(releases, suspect.setting.toolkit.version, {}, &Toolkit::version);
  const std::size_t older = same.begin() - releases.begin();
  const std::size_t newer = releases.end() - same.end();
  const std::size_t growth = suspect.verdict.status == Status::timeout ? releases.size() + 1 : 2;
  std::vector<std::size_t> positions;
  for (std::size_t step = 1, last = 0; last < std::max(older, newer); step *= growth) {
    if (last < newer) {
      positions.push_back(releases.size() - newer + std::min(step, newer) - 1);
    }
    if (last < older) {
      positions.push_back(older - std::min(step, older));
    }
    last = step;
  }
  return positions;
}

/// `whole` has some of the options of the suspect's whole case. Those that came from its setting
/// must go back there, since a reference toolkit and a stated tolerance treat them differently.
Verdict judge_with_fewer_options(Executor& executor, const Suspect& suspect, Case whole) {
  Setting setting = suspect.setting;
  setting.option_set.options.clear();
  for (const std::string& option : added_options(suspect.test_case, suspect.setting.option_set)) {
    if (std::erase(whole.program.options, option) > 0) {
      setting.option_set.options.push_back(option);
    }
  }
  return executor.judge(whole, setting);
}

template <class Item>
Item take(std::vector<Item>& items, std::size_t position) {
  Item item = std::move(items[position]);
  items.erase(items.begin() + static_cast<std::ptrdiff_t>(position));
  return item;
}

}  // namespace

std::vector<Attempt> try_releases(Executor& executor, const Suspect& suspect,
                                  std::span<const Toolkit> releases) {
  std::vector<Attempt> attempts;
  for (const std::size_t position : releases_worth_trying(suspect, releases)) {
    const std::string release = releases[position].version.text();
    Setting setting = suspect.setting;
    setting.toolkit = releases[position];
    try {
      executor.compilers().of(setting.toolkit);
    } catch (const BrokenToolkit&) {
      attempts.push_back({Kind::release, release, Effect::untestable, "the toolkit is broken"});
      continue;
    }
    const Attempt& tried =
        attempts.emplace_back(attempt(executor, suspect, Kind::release, release, setting));
    if (tried.effect == Effect::avoids) {
      break;
    }
  }
  return attempts;
}

std::vector<Attempt> try_settings(Executor& executor, const Suspect& suspect) {
  const Setting& own = suspect.setting;
  const auto aimed_at = [&](const Target& target) {
    Setting other = own;
    other.target = target;
    return other;
  };
  std::vector<Attempt> attempts;
  for (const std::string& option : options_worth_trying(suspect)) {
    attempts.push_back(attempt(executor, suspect, Kind::option, option, own.with_option(option)));
  }
  for (const Route route : {Route::ptx, Route::cubin, Route::lto}) {
    if (route != own.target.route) {
      attempts.push_back(attempt(executor, suspect, Kind::route, std::string(name_of(route)),
                                 aimed_at({own.target.arch, route})));
    }
  }
  for (const int number : other_archs) {
    const std::string arch = fmt::format("sm_{}", number);
    if (number != arch_number(own.target.arch) && !uses_only(suspect.test_case, Language::ptx) &&
        std::ranges::count(executor.compilers().of(own.toolkit).archs(), number) > 0) {
      attempts.push_back(
          attempt(executor, suspect, Kind::arch, arch, aimed_at({arch, own.target.route})));
    }
  }
  return attempts;
}

const Attempt* first_avoiding(std::span<const Attempt> attempts) {
  const auto found = std::ranges::find(attempts, Effect::avoids, &Attempt::effect);
  return found == attempts.end() ? nullptr : &*found;
}

OptionRoles find_fewest_options(Executor& executor, const Suspect& suspect) {
  Case fewest = suspect.whole_case();
  OptionRoles roles;
  // One option may be needed only for the sake of a later one, so a removal starts a new round.
  for (bool has_shrunk = true; std::exchange(has_shrunk, false);) {
    roles = {.idle = roles.idle};
    for (std::size_t position = 0; position < count_options(fewest);) {
      Case without = fewest;
      const std::string option = remove_option(without, position);
      const Verdict verdict = judge_with_fewer_options(executor, suspect, without);
      if (is_kept_after_edit(fault_of(suspect.verdict), fault_of(verdict))) {
        roles.idle.push_back(option);
        fewest = std::move(without);
        has_shrunk = has_shrunk || position > 0;
      } else {
        (is_free_of(suspect.verdict, verdict) ? roles.provoking : roles.needed).push_back(option);
        ++position;
      }
    }
  }
  return roles;
}

std::size_t count_options(const Case& test_case) {
  return test_case.program.options.size() + test_case.program.link_options.size() +
         test_case.program.after.size();
}

std::string remove_option(Case& test_case, std::size_t position) {
  if (position < test_case.program.options.size()) {
    return take(test_case.program.options, position);
  }
  position -= test_case.program.options.size();
  if (position < test_case.program.link_options.size()) {
    return "the link option " + take(test_case.program.link_options, position);
  }
  const std::string added =
      join(take(test_case.program.after, position - test_case.program.link_options.size()), " ");
  return added.empty() ? "an earlier compile" : "an earlier compile with " + added;
}

}  // namespace kerndiff
