#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/model/compilation.hpp"
#include "harness/results/run_record.hpp"

namespace kerndiff {

/// What becomes of that which a folder already holds.
enum class Start {
  /// Results are refused, and an unfinished run is moved aside.
  fresh,
  overwrite,
  resume,
};

/// Absolute, without links or a closing slash, whether or not the folder exists.
Path resolved_folder(const Path& folder);

/// The folder that one run writes to. It is locked while this object lives. Until `publish`, all
/// that the run makes is in a folder inside it, and any old results stay as they are.
class OutputFolder {
 public:
  /// Throws if another run is writing there.
  OutputFolder(Path path, Start start);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  /// Keeps what is unfinished only if there is a journal.
  ~OutputFolder();

  /// A new folder in kerndiff-results, named by the time.
  static Path fresh_path();

  const Path& path() const { return path_; }
  Path results_path() const;
  Path journal_path() const;
  Path checkpoints_path() const;
  /// Where an unfinished run that was in the way can be resumed, or empty.
  const Path& moved_aside() const { return moved_aside_; }

  /// These set files aside, and return the paths that they will have in the folder. Several threads
  /// may call them at once.
  std::vector<std::string> keep_artifacts(const ResultKey& key, const Compilation& code) const;
  std::vector<std::string> keep_sources(const Case& test_case) const;
  std::vector<std::string> keep_buffers(const ResultKey& key,
                                        const std::map<std::string, std::string>& files) const;
  PassingCode keep_passing_code(const ResultKey& key, const std::string& ptx) const;

  /// Copies in the files that results name by absolute paths, forgets those that are gone, and puts
  /// results and files in place of any old ones.
  void publish(RunRecord& run) const;

 private:
  Path unfinished() const;
  /// Where a file with this path in the folder waits.
  Path pending(const std::string& path) const;
  void take_in(Result& result) const;

  Path path_;
  Descriptor lock_;
  Path moved_aside_;
};

}  // namespace kerndiff
