#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/model/result.hpp"
#include "reports/html/pool.hpp"

namespace kerndiff {

/// The parts of a run's kept files that a page embeds, within a limit for each and for all.
class Excerpts {
 public:
  explicit Excerpts(const Path& folder);

  /// The result's PTX diff, sources, log and PTX, each with its text or with why that is absent.
  /// The first to ask get the room. Only an example's own PTX is embedded.
  PageValue files_of(const Result& result, bool is_example);

  const Pool& texts() const { return texts_; }

 private:
  PageValue embed(std::string_view text);
  PageValue embed_file(const std::string& name);
  PageValue embed_diff(const std::string& older, const std::string& newer);
  /// Throws with the reason if the page may not or cannot show the file.
  Path locate(const std::string& name) const;

  Path folder_;
  Pool texts_;
  std::map<std::string, PageValue> files_;
};

}  // namespace kerndiff
