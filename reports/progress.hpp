#pragma once

#include <chrono>
#include <cstdio>

#include "harness/judge/tally.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

/// Shows a run as it goes: a bar on a terminal; in a log, a line for each result that needs a look,
/// and a count now and then.
class Progress {
 public:
  Progress(std::FILE* stream, const Terminal& terminal, std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  /// Takes the bar away.
  ~Progress();

  void add(const Result& result);
  /// Shows how much of a sweep is left, once it has taken long enough to tell.
  void show(const SweepProgress& sweep);

 private:
  using Clock = std::chrono::steady_clock;

  std::string counts() const;
  void draw_bar(std::string_view latest) const;
  void write(std::string_view text) const;

  std::FILE* stream_;
  Terminal terminal_;
  std::size_t total_;
  Tally tally_;
  Clock::time_point last_line_ = Clock::now();
};

}  // namespace kerndiff
