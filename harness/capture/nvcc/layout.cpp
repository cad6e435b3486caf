#include "harness/capture/nvcc/layout.hpp"

#include <fmt/core.h>

#include <utility>

namespace kerndiff::capture {

namespace fs = std::filesystem;

void FolderLayout::link(const Path& place, const Path& target) {
  if (!target.empty()) {
    entries_.insert({place, {Entry::Kind::link, target}});
  }
}

void FolderLayout::file(const Path& place, std::string text) {
  entries_.insert({place, {Entry::Kind::file, std::move(text)}});
}

void FolderLayout::script(const Path& place, std::string text) {
  entries_.insert({place, {Entry::Kind::script, std::move(text)}});
}

bool FolderLayout::Entry::is_at(const Path& path) const {
  if (fs::is_symlink(path)) {
    return kind == Kind::link && fs::read_symlink(path) == contents;
  }
  return kind != Kind::link && fs::exists(path) && read_file(path) == contents;
}

void FolderLayout::apply(const Path& folder) const {
  for (const auto& [place, entry] : entries_) {
    const Path path = folder / place;
    if (entry.is_at(path)) {
      continue;
    }
    const ScratchFolder scratch(path.parent_path());
    const Path draft = scratch.path() / "draft";
    if (entry.kind == Entry::Kind::link) {
      fs::create_symlink(entry.contents, draft);
    } else {
      write_file(draft, entry.contents);
    }
    if (entry.kind == Entry::Kind::script) {
      using enum fs::perms;
      fs::permissions(draft, owner_exec | group_exec | others_exec, fs::perm_options::add);
    }
    fs::rename(draft, path);
  }
  const std::vector<fs::directory_entry> present(fs::recursive_directory_iterator(folder), {});
  for (const fs::directory_entry& entry : present) {
    if (entry.is_symlink() && !entries_.contains(entry.path().lexically_relative(folder))) {
      fs::remove(entry);
    }
  }
}

std::string linker_script_for(const Path& library) {
  return fmt::format("INPUT(\"{}\")\n", library.string());
}

}  // namespace kerndiff::capture
