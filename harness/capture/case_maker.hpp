#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <stop_token>

#include "harness/capture/case_folder.hpp"

namespace kerndiff::capture {

/// Turns the launches of a recording into cases, as they arrive. One thread may use it at a time.
///
/// Launches of one kernel are folded: each shape gives one case, from the first launch that makes a
/// good one, and a kernel gets at most `most_cases`. A launch on constant data, as for a warm-up,
/// does not stand for one on real data.
class CaseMaker {
 public:
  static constexpr std::size_t most_cases = 3;

  struct Options {
    /// Asked anew for each batch, since a build may add headers to it.
    std::function<Toolkit()> toolkit;
    bool keeps_size = false;
    bool widens = false;
  };

  CaseMaker(Recording recording, const CaseFolder& folder, Options options);

  /// While the command runs: takes what is complete on one thread, and stops between two launches.
  void make_some(const std::stop_token& stop);

  /// Takes all that is left, on all cores. `on_kernel` is told of each kernel and how many there
  /// are.
  void make_rest(const std::function<void(std::string_view, std::size_t)>& on_kernel);

  std::vector<KernelReport> reports() const;

 private:
  /// The code's name in the recording, and the symbol.
  using Key = std::pair<std::string, std::string>;

  struct Progress {
    KernelReport report;
    std::set<std::string> tried;
    std::set<std::string> covered;
  };

  using Batch = std::vector<std::pair<Progress*, std::vector<RecordedLaunch>>>;

  Batch next_batch(bool is_last);
  void take(const RecordedLaunch& launch, Progress& progress);
  std::variant<CaseReport, Omission> make_case(const RecordedLaunch& launch, const Code& code,
                                               const Snapshot& snapshot,
                                               const std::string& identity);

  Recording recording_;
  const CaseFolder& folder_;
  Options options_;
  Setting setting_;
  std::unique_ptr<Executor> executor_;
  std::map<Key, Progress> kernels_;
};

}  // namespace kerndiff::capture
