#pragma once

#include <functional>
#include <optional>
#include <string>

#include "harness/capture/drafting.hpp"
#include "harness/case/manifest_writer.hpp"

namespace kerndiff::capture {

/// Gives the text of a manifest. There is a slot and an entry of the layout for each buffer.
using ManifestWriter =
    std::function<std::string(const std::vector<Slot>&, const Draft&, ManifestLayout)>;

/// The folder that a capture leaves its cases in. It only ever gains files, and a manifest comes
/// after all that it names, so it can be run at any moment. Several captures may add to it at once.
///
///     blur/blur_rows.json    a case, named after its source and its kernel
///     sources/DIGEST/        each program's files
///     data/DIGEST.npy        each array, once
///     .captured/DIGEST       which launch each case stands for
class CaseFolder {
 public:
  CaseFolder(Path folder, ManifestWriter writer)
      : folder_(std::move(folder)), writer_(std::move(writer)) {}

  /// The manifest that an earlier capture wrote for such a launch, if it is still there.
  std::optional<Path> find(const std::string& identity) const;

  /// Returns the manifest's path from the folder, or nothing if the data would pass
  /// `max_folder_bytes`. `code` is what the case's program was written from.
  std::optional<Path> add(const std::string& identity, const Code& code, const std::string& kernel,
                          const CapturedCase& captured) const;

 private:
  Path free_name(const Code& code, const std::string& kernel) const;
  /// Gives that manifest, an equal one that is there already, or nothing if the folder is full.
  std::optional<Path> write(const Path& manifest, const Code& code, const std::vector<Slot>& slots,
                            Draft draft) const;

  Path folder_;
  ManifestWriter writer_;
};

}  // namespace kerndiff::capture
