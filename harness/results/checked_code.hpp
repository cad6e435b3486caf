#pragma once

#include <set>
#include <string>

#include "harness/results/run_record.hpp"

namespace kerndiff {

/// The code with which an earlier run found nothing wrong, whichever toolkit and driver made it.
class CheckedCode {
 public:
  explicit CheckedCode(const RunRecord& run);

  /// Whether the same case, unedited, had the same PTX and the same machine code there.
  bool has(const Result& result) const;

 private:
  std::set<std::string> identities_;
};

}  // namespace kerndiff
