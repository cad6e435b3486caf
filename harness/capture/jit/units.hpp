#pragma once

// What a program handed to a compiler, made fit to compile on other releases and in other places.

#include <optional>
#include <string>
#include <vector>

#include "harness/capture/format/code.hpp"
#include "harness/capture/jit/recorded_options.hpp"

namespace kerndiff::capture {

struct NvrtcProgram {
  RecordedFile source;
  /// Those that were handed over in memory.
  std::vector<RecordedFile> headers;
  std::vector<std::string> name_expressions;
};

struct IrModule {
  std::string name;
  std::string text;
  bool is_lazy = false;
};

/// `opened` are the files that NVRTC read, by the paths that it used.
Unit unit_of(const NvrtcProgram& program, const SortedOptions& options,
             const std::vector<std::string>& opened);

/// One for each module but libdevice. Nothing if another is bitcode, which no case can hold.
std::optional<std::vector<Unit>> units_of(const std::vector<IrModule>& modules,
                                          const SortedOptions& options);

/// Judged from the text alone, so a comment may count.
bool may_have_kernel(const Unit& unit);

/// A manifest has one list of options. So where units differ in their macros, each of NVRTC's gets
/// its own as lines of its source.
void keep_macros_apart(std::vector<Unit>& units);

}  // namespace kerndiff::capture
