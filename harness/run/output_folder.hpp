#pragma once

#include <string>
#include <vector>

#include "harness/jit/compiler.hpp"
#include "harness/judge/result.hpp"

namespace kerndiff {

/// The folder that one run writes to. It is locked while this object lives.
class OutputFolder {
 public:
  /// Throws if another run is writing there, or if it holds results and `overwrite` is not set.
  /// Old results stay as they are until `publish`.
  OutputFolder(Path path, bool overwrite);

  /// A new folder in kerndiff-results, named by the time.
  static Path fresh_path();

  const Path& path() const { return path_; }
  Path results_path() const;

  /// Sets the PTX and the log aside, and returns the paths that they will have in the folder.
  /// Several threads may call it at once.
  std::vector<std::string> keep_artifacts(const ResultKey& key, const Compilation& code) const;

  /// Puts the results and the artifacts in place of any old ones.
  void publish(std::string_view results_json) const;

 private:
  Path path_;
  Descriptor lock_;
  ScratchFolder pending_;
};

}  // namespace kerndiff
