#pragma once

// What a bisection chooses from: toolkits with one driver, or drivers with one toolkit.

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "harness/execute/executor.hpp"
#include "harness/toolkit/install.hpp"

namespace kerndiff {

struct CandidateSettings {
  /// The items of two SETs. Without toolkits it takes all that are installed.
  std::vector<std::string> toolkits;
  std::vector<std::string> drivers;
  std::string device;
  bool installs = true;
  /// Hears the version of each release that is about to be downloaded.
  std::function<void(const std::string&)> on_download = [](const std::string&) {};
};

/// A release is installed, and a driver of a list opened, only when it is first tried.
class Candidates {
 public:
  /// Throws if an item is unknown, or if there is not exactly one list to go along.
  explicit Candidates(CandidateSettings settings);

  bool are_drivers() const { return settings_.drivers.size() > 1; }
  /// Versions from the oldest, or drivers as given.
  const std::vector<std::string>& names() const { return names_; }

  /// The first that works, which decides the default arch.
  const Driver& first_driver();

  /// Runs the case with that candidate's toolkit and driver in the place of the setting's. One that
  /// cannot be installed or opened gives a result with the status `error`.
  CaseRun run(Executor& executor, const Case& test_case, Setting setting, std::size_t index);

 private:
  void add_toolkits(const std::string& item);
  Toolkit toolkit_for(const Version& version, const Case& test_case, Route route);
  const Driver& driver_at(std::size_t index);

  CandidateSettings settings_;
  std::vector<Release> catalogue_;
  ToolkitCache cache_;
  /// Nothing for a release of the catalogue, wherever it may be found.
  std::map<Version, std::optional<Toolkit>> toolkits_;
  std::map<Version, std::string> failed_installs_;
  std::map<std::size_t, Driver> drivers_;
  std::vector<std::string> names_;
};

}  // namespace kerndiff
