#pragma once

// Drives C-Vise over one text. Its test asks this process, which keeps its compilers loaded.

#include <functional>
#include <string>

#include "harness/model/case.hpp"

namespace kerndiff {

/// Throws a plain explanation if it is not installed.
Path find_cvise();

/// Each is a file of passes in share/kerndiff/cvise.
enum class Passes { lines, syntax, tokens, layout, plain_lines };

constexpr auto names_of(Passes /*tag*/) {
  return std::to_array<std::string_view>({"lines", "syntax", "tokens", "layout", "plain_lines"});
}

/// Whether a text is to be kept. C-Vise may lose interest meanwhile, which `is_wanted` tells.
using TextTest =
    std::function<bool(const std::string& text, const std::function<bool()>& is_wanted)>;

struct CviseJob {
  std::string text;
  Passes passes = Passes::lines;
  unsigned threads = 1;
  double seconds = 0;
  /// Removed if this process is killed while C-Vise runs.
  Path scratch;
  /// Several threads call it at once.
  TextTest test;
};

/// Runs the passes once, or until the time is up. Returns why C-Vise failed, or "".
std::string run_cvise(const CviseJob& job);

}  // namespace kerndiff
