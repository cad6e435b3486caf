// What one compile read, from the line markers of its preprocessed text.

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "harness/capture/nvcc/program/program.hpp"
#include "harness/case/headers.hpp"
#include "harness/case/nvcc_command.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

struct EnteredFile {
  Path path;
  /// Which the headers of a folder that was given with -isystem are too.
  bool is_system = false;
};

/// The source, and then each header.
std::vector<EnteredFile> files_entered(const std::string& text) {
  static const RE2 marker(R"re(# \d+ "((?:[^"\\]|\\.)*)"((?: \d)*))re", RE2::Latin1);
  static const RE2 escape(R"(\\(.))", RE2::Latin1);
  std::vector<EnteredFile> files;
  for (const std::string_view line : split(text, '\n')) {
    std::string name;
    std::string flags;
    if (line.starts_with("# ") && (files.empty() || line.find("\" 1") != std::string::npos) &&
        RE2::FullMatch(std::string(line), marker, &name, &flags)) {
      RE2::GlobalReplace(&name, escape, R"(\1)");
      files.push_back({std::filesystem::absolute(name), flags.find('3') != std::string::npos});
    }
  }
  return files;
}

/// Where the unit has a system header that is in one of its own folders. g++ may have resolved the
/// links in its path.
std::optional<Path> place_among(const Path& header, std::span<const Path> folders) {
  for (const Path& folder : folders) {
    for (const Path& spelling : {folder.lexically_normal(), std::filesystem::canonical(folder)}) {
      const Path inside = header.lexically_normal().lexically_relative(spelling);
      if (!inside.empty() && *inside.begin() != "..") {
        return folder / inside;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Unit> unit_of(const Path& preprocessed, const Words& nvcc_command) {
  const std::vector<EnteredFile> files = files_entered(read_file(preprocessed, 4096 * mebibyte));
  if (files.empty()) {
    return std::nullopt;
  }
  DeviceFlags flags = device_flags_in(nvcc_command, std::filesystem::current_path());
  Unit unit{.compiler = CudaCompiler::nvcc,
            .source = {files[0].path.lexically_normal(), read_file(files[0].path)},
            .options = std::move(flags.options)};
  std::set<Path> seen{unit.source.path};
  const auto add = [&](const Path& place, const Path& file) {
    if (seen.insert(place.lexically_normal()).second && !is_in_toolkit(file) &&
        std::filesystem::is_regular_file(file)) {
      unit.headers.push_back({place.lexically_normal(), read_file(file)});
    }
  };
  for (const EnteredFile& file : files) {
    if (const auto place =
            file.is_system ? place_among(file.path, flags.include_folders) : file.path) {
      add(*place, file.path);
    }
  }
  // Another release, another arch or the host build may take the other side of an #if.
  for (const Header& header :
       headers_of(unit.source.text, files[0].path.parent_path(), flags.include_folders)) {
    add(header.path, header.path);
  }
  for (const Path& header : flags.pre_includes) {
    add(header, header);
    unit.pre_includes.push_back(header.lexically_normal());
  }
  for (const Path& folder : flags.include_folders) {
    unit.include_folders.push_back((folder / "").lexically_normal().parent_path());
  }
  return unit;
}

}  // namespace kerndiff::capture
