#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "harness/execute/setting.hpp"
#include "harness/results/scope.hpp"
#include "harness/results/shard.hpp"

namespace kerndiff {

class Executor;

/// Results that are skipped on purpose.
struct Exclusion {
  Scope scope;
  std::string reason;
};

/// What a run is asked to cover.
struct Matrix {
  std::vector<Case> cases;
  /// Oldest first.
  std::vector<Toolkit> toolkits;
  std::vector<Driver> drivers;
  /// These narrow a case's own list, and stand in for it where it has none.
  std::vector<std::string> archs;
  std::vector<Route> routes;
  /// For a case that gets none from these or its own list. If empty, each driver has its own.
  std::string default_arch;
  Depth depth = Depth::quick;
  /// For a case that sets no limit of its own.
  double timeout_seconds = default_timeout_seconds;
  std::size_t compile_mebibytes = default_compile_mebibytes;
  /// Each case runs once for each. None at all means the default set.
  std::vector<OptionSet> option_sets;
  std::vector<Exclusion> exclusions;
  Shard shard;
  /// For each toolkit, once `find_toolkit_archs` has asked. Without them, a GPU's default arch is
  /// its own for every toolkit.
  std::vector<std::vector<int>> toolkit_archs;

  /// Never empty.
  std::span<const OptionSet> sets_to_run() const;
};

/// One compile, and the drivers that run it. The numbers are positions in the matrix's lists.
struct Job {
  /// A case and an option set. Their jobs share references.
  using Subject = std::pair<std::size_t, std::size_t>;

  std::size_t test_case = 0;
  std::size_t option_set = 0;
  std::size_t toolkit = 0;
  Target target;
  std::vector<std::size_t> drivers;
  /// Why there is nothing to compile, or empty.
  std::string skip_reason;
  /// Why it is excluded on some of the drivers.
  std::map<std::size_t, std::string> exclusions;

  Subject subject() const { return {test_case, option_set}; }

  /// Why one of its drivers does not run it, or "".
  const std::string& skip_reason_on(std::size_t driver) const {
    const auto found = exclusions.find(driver);
    return found == exclusions.end() ? skip_reason : found->second;
  }

  /// Whether the two differ at most in their toolkit.
  bool is_in_row_of(const Job& other) const {
    return subject() == other.subject() && target == other.target && drivers == other.drivers;
  }
};

/// Starts each toolkit's compiler to ask, if a GPU's default arch is needed.
void find_toolkit_archs(Executor& executor, Matrix& matrix);

/// Why a run skips the case with this toolkit and option set, or "".
std::string why_not_applicable(const Case& test_case, const Toolkit& toolkit, const OptionSet& set);

/// The shard's jobs by case, then option set, then target, then toolkit. A row lacks some toolkits
/// where those have another default arch.
std::vector<Job> plan_jobs(const Matrix& matrix);

/// The first of `jobs`, and those that follow in its row.
std::span<const Job> first_row(std::span<const Job> jobs);

/// The order in which to start them. It takes `width` cases at a time and goes round them, so that
/// threads seldom wait for the same case's reference, and few references are held at once.
std::vector<std::size_t> schedule(std::span<const Job> jobs, std::size_t width);

Setting setting_of(const Matrix& matrix, const Job& job, std::size_t driver);
ResultKey key_of(const Matrix& matrix, const Job& job, std::size_t driver);

}  // namespace kerndiff
