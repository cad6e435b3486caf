#include "harness/triage/bisect/candidates.hpp"

#include "harness/device/driver_names.hpp"
#include "harness/jit/nvcc.hpp"
#include "harness/jit/routes.hpp"
#include "harness/run/runner.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/drivers.hpp"
#include "harness/toolkit/selection.hpp"

namespace kerndiff {
namespace {

/// What `get` gives, unless it throws.
template <class Get>
auto if_possible(const Get& get) -> std::optional<std::remove_cvref_t<decltype(get())>> {
  try {
    return get();
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

Candidates::Candidates(CandidateSettings settings)
    : settings_(std::move(settings)), catalogue_(built_in_catalogue()) {
  for (const std::string& item :
       settings_.toolkits.empty() ? std::vector<std::string>{""} : settings_.toolkits) {
    add_toolkits(item);
  }
  if (!settings_.drivers.empty()) {
    settings_.drivers = driver_names_in(join(settings_.drivers, ","));
  }
  if (are_drivers() && toolkits_.size() > 1) {
    throw Error("there are {} and {}, and a bisection goes along one list; give just one of either",
                counted(toolkits_.size(), "toolkit"), counted(settings_.drivers.size(), "driver"));
  }
  if (!are_drivers() && toolkits_.size() == 1) {
    throw Error(
        "toolkit {} alone leaves nothing to bisect; give a range, as in --toolkit 12.0..13.4, or "
        "several drivers",
        toolkits_.begin()->first.text());
  }
  if (!are_drivers()) {
    for (const auto& [version, toolkit] : toolkits_) {
      names_.push_back(version.text());
    }
    return;
  }
  names_ = settings_.drivers;
  // A library that does not work is stepped over, but a mistyped name is refused.
  for (std::size_t index = 0; index < names_.size(); ++index) {
    if (const std::string_view name = without_jit_prefix(names_[index]);
        name != "system" && !version_named(name) && !std::filesystem::exists(name)) {
      if (names_[index].empty()) {
        throw Error("--driver: the list has an empty item");
      }
      driver_at(index);
    }
  }
}

void Candidates::add_toolkits(const std::string& item) {
  const auto add = [&](const Version& version, const std::optional<Toolkit>& toolkit) {
    const auto [entry, is_new] = toolkits_.emplace(version, toolkit);
    const auto library = [&](const std::optional<Toolkit>& one) {
      return (one ? one : cache_.find(version)).value_or(Toolkit{}).nvrtc;
    };
    if (!is_new && library(entry->second) != library(toolkit)) {
      throw Error("two of the toolkits are both {}, so neither is the older", version.text());
    }
  };
  const auto catalogued = [&] { return expand_versions(item, versions_in(catalogue_)); };
  if (const auto versions = item == ".." ? std::nullopt : if_possible(catalogued)) {
    std::ranges::for_each(*versions, [&](const Version& version) { add(version, std::nullopt); });
    return;
  }
  for (const Toolkit& toolkit : select_toolkits(item, catalogue_, cache_)) {
    add(toolkit.version, toolkit);
  }
}

Toolkit Candidates::toolkit_for(const Version& version, const Case& test_case, Route route) {
  if (const std::optional<Toolkit>& given = toolkits_.at(version)) {
    return *given;
  }
  const auto find = [&] { return select_toolkits(version.text(), catalogue_, cache_).at(0); };
  if (!settings_.installs) {
    return find();
  }
  const Release& release = *std::ranges::find(catalogue_, version, &Release::version);
  const std::optional<Toolkit> present = if_possible(find);
  const auto is_missing = [&](Component component) {
    return present->origin == Origin::cache &&
           std::ranges::count(missing_components(*present, release), component) > 0;
  };
  const NvccNeeds needs = nvcc_needs_of({&test_case, 1});
  if (present && std::ranges::none_of(components_for(test_case, route), is_missing) &&
      !can_add(*present, release, needs)) {
    return *present;
  }
  if (!failed_installs_.contains(version)) {
    settings_.on_download(version.text());
    try {
      return cache_.install(release, std::nullopt, needs);
    } catch (const Error& error) {
      failed_installs_[version] = replaced(error.what(), "\n", " ");
    }
  }
  throw Error("{}", failed_installs_[version]);
}

const Driver& Candidates::driver_at(std::size_t index) {
  if (!drivers_.contains(index)) {
    const std::string name = settings_.drivers.empty() ? "" : settings_.drivers[index];
    const DriverCache cache;
    if (const auto version = version_named(name);
        version && settings_.installs && !cache.find(*version)) {
      settings_.on_download("driver " + *version);
      cache.install(select_driver_releases(*version, cache.known()).at(0));
    }
    drivers_[index] = select_drivers(name, settings_.device).drivers.at(0);
  }
  return drivers_[index];
}

const Driver& Candidates::first_driver() {
  for (std::size_t index = 0; are_drivers() && index < names_.size(); ++index) {
    if (if_possible([&] { return driver_at(index); })) {
      return driver_at(index);
    }
  }
  return driver_at(0);
}

CaseRun Candidates::run(Executor& executor, const Case& test_case, Setting setting,
                        std::size_t index) {
  const Version version = std::next(toolkits_.begin(), are_drivers() ? 0 : index)->first;
  setting.toolkit = {version};
  setting.driver = {names_[index]};
  try {
    setting.driver = driver_at(are_drivers() ? index : 0);
    setting.toolkit = toolkit_for(version, test_case, setting.target.route);
  } catch (const Error& error) {
    CaseRun failed = not_run(test_case, setting, {Status::error, error.what()});
    failed.result.repeat.clear();  // No command could run it either.
    return failed;
  }
  return run_afresh(executor, test_case, setting);
}

}  // namespace kerndiff
