#pragma once

#include <map>
#include <string>

#include "harness/support/files.hpp"

namespace kerndiff::capture {

/// What a folder is to hold, by path inside it. The first entry for a path counts.
class FolderLayout {
 public:
  /// A link whose target is empty is left out.
  void link(const Path& place, const Path& target);
  void file(const Path& place, std::string text);
  void script(const Path& place, std::string text);

  /// Changes only what differs, each by one rename, and removes the links that are not wanted.
  void apply(const Path& folder) const;

 private:
  struct Entry {
    enum class Kind { link, file, script };

    Kind kind = Kind::link;
    /// The target or the text.
    std::string contents;

    bool is_at(const Path& path) const;
  };

  std::map<Path, Entry> entries_;
};

/// A static library with nothing in it.
inline constexpr const char* empty_archive = "!<arch>\n";

/// Stands for a static library, and links this shared one in its place. Since that has no soname,
/// the program then finds it by this very path.
std::string linker_script_for(const Path& library);

}  // namespace kerndiff::capture
