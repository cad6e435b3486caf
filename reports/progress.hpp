#pragma once

#include <chrono>
#include <cstdio>
#include <map>
#include <string>

#include "harness/results/tally.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

/// Shows a run as it goes: a bar on a terminal; in a log, a line with the cause for each result
/// that needs a look, and a count now and then.
class Progress {
 public:
  /// Which results get a line in a log.
  enum class Tells { all_news, flakes };

  /// `drivers` names them, since the report does so only at the end.
  Progress(std::FILE* stream, const Terminal& terminal, std::size_t total, std::string drivers = {},
           Tells tells = Tells::all_news);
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
  std::string state() const;
  std::string cause_for(const Result& result);
  void draw_bar(std::string_view latest) const;
  void write(std::string_view text) const;

  std::FILE* stream_;
  Terminal terminal_;
  std::size_t total_;
  std::string drivers_;
  Tells tells_;
  Tally tally_;
  /// For the digest of each reason that a manifest has given, the number of the line that has it.
  std::map<std::string, std::size_t> told_;
  Clock::time_point last_line_ = Clock::now();
};

}  // namespace kerndiff
