#pragma once

#include <thread>

#include "harness/model/printout.hpp"
#include "harness/support/descriptor.hpp"

namespace kerndiff {

/// Folds all that this process writes to its standard output, which is where a driver puts what a
/// kernel prints.
class OutputTap {
 public:
  OutputTap();
  OutputTap(const OutputTap&) = delete;
  OutputTap& operator=(const OutputTap&) = delete;
  ~OutputTap() { restore(); }

  /// Gives the standard output back.
  Printout finish();

 private:
  void restore();

  Descriptor original_;
  Descriptor pipe_;
  PrintoutReader reader_;
  std::thread thread_;
};

}  // namespace kerndiff
