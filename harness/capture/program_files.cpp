#include "harness/capture/program_files.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "harness/case/source.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

namespace fs = std::filesystem;

bool is_within(const Path& path, const Path& folder) {
  const Path rest = path.lexically_relative(folder);
  return !rest.empty() && *rest.begin() != "..";
}

/// A folder of the search that gave no header only tells of the user's machine.
std::vector<Path> used_folders(const Unit& unit) {
  std::vector<Path> folders;
  for (const Path& folder : unit.include_folders) {
    if (std::ranges::any_of(unit.headers, [&](const RecordedFile& header) {
          return is_within(header.path, folder) ||
                 is_within(Path(header.path).lexically_normal(), folder.lexically_normal());
        })) {
      folders.push_back((folder / "").lexically_normal().parent_path());
    }
  }
  return folders;
}

/// The deepest folder that holds all that the code has on disk.
Path root_of(const Code& code) {
  Path root;
  const auto widen_to = [&](const Path& folder) {
    root = root.empty() ? folder : root;
    while (!is_within(folder, root)) {
      root = root.parent_path();
    }
  };
  for (const Unit& unit : code.units) {
    std::ranges::for_each(used_folders(unit), widen_to);
    std::vector<Path> files{unit.source.path};
    std::ranges::transform(unit.headers, std::back_inserter(files), &RecordedFile::path);
    for (const Path& file : files) {
      if (file.is_absolute()) {
        widen_to(file.lexically_normal().parent_path());
      }
    }
  }
  return root;
}

std::string extension_of(Language language) {
  return language == Language::cuda ? ".cu" : language == Language::nvvm_ir ? ".ll" : ".ptx";
}

/// Where each file goes, relative to the program's own folder.
class FileTree {
 public:
  explicit FileTree(const Code& code) : root_(root_of(code)) {}

  Path place_on_disk(const Path& path) const {
    return path.lexically_normal().lexically_relative(root_);
  }

  /// Headers that were handed over in memory get a folder of their own. It is deep enough for names
  /// that start with "..", and a name that would still leave it loses those steps.
  Path place_of_header(const Path& name) const {
    if (name.is_absolute()) {
      return place_on_disk(name);
    }
    const Path place = (in_memory / name).lexically_normal();
    return *place.begin() == ".." ? in_memory / name.filename() : place;
  }

  void add_header(const RecordedFile& header) {
    files_.emplace(place_of_header(header.path), header.text);
  }

  Path add_source(const Unit& unit) {
    static const RE2 foreign(R"([^\w.-]+|^\.+)", RE2::Latin1);
    const Path given = unit.source.path;
    std::string name = shortened(given.filename().string(), 100);
    RE2::GlobalReplace(&name, foreign, "_");
    Path place = given.is_absolute() ? place_on_disk(given) : Path(name.empty() ? "program" : name);
    const std::string extension = extension_of(unit.language);
    place += place.extension() == extension ? "" : extension;
    const std::string stem = place.stem();
    // One file may be compiled twice, and sources in memory often share a name.
    for (int number = 2; !sources_.emplace(place, unit.source.text).second; ++number) {
      place.replace_filename(fmt::format("{}-{}{}", stem, number, extension));
    }
    return place;
  }

  std::map<Path, std::string> all() const {
    std::map<Path, std::string> both = sources_;
    both.insert(files_.begin(), files_.end());
    return both;
  }

  inline static const Path in_memory = "given/to/nvrtc";

 private:
  Path root_;
  std::map<Path, std::string> files_;
  std::map<Path, std::string> sources_;
};

template <class Item>
void add_once(std::vector<Item>& items, Item item) {
  if (std::ranges::count(items, item) == 0) {
    items.push_back(std::move(item));
  }
}

/// A manifest has one list, so the macros that only a later unit has are added to the first's.
std::vector<std::string> options_of(const Code& code) {
  std::vector<std::string> options = code.units[0].options;
  for (const Unit& unit : code.units) {
    for (const std::string& option : unit.options) {
      if (unit.language == code.units[0].language && option.starts_with("-D") &&
          option.size() > 2) {
        add_once(options, option);
      }
    }
  }
  return options;
}

}  // namespace

ProgramSpec write_program(const Code& code, const Path& folder) {
  FileTree tree(code);
  ProgramSpec program{.sources = {},
                      .options = options_of(code),
                      .link_options = code.link_options,
                      .compiler = code.units[0].compiler};
  for (const Unit& unit : code.units) {
    program.sources.push_back({tree.add_source(unit), unit.source.text, unit.language});
    for (const RecordedFile& header : unit.headers) {
      tree.add_header(header);
      if (Path(header.path).is_relative()) {
        add_once(program.include_folders, FileTree::in_memory);
      }
    }
    for (const Path& used : used_folders(unit)) {
      add_once(program.include_folders, tree.place_on_disk(used));
    }
  }
  for (const std::string& header : code.units[0].pre_includes) {
    const Path from = ("/" / program.sources[0].path).parent_path();
    program.options.push_back(
        "--pre-include=" + ("/" / tree.place_of_header(header)).lexically_relative(from).string());
  }

  const std::map<Path, std::string> files = tree.all();
  std::string identity;
  for (const auto& [place, text] : files) {
    identity += place.string() + '\0' + digest(text);
  }
  const Path own = folder / digest(identity).substr(0, 12);
  for (const auto& [place, text] : files) {
    if (!fs::exists(own / place)) {
      write_file(own / place, text);
    }
  }
  for (Source& source : program.sources) {
    source = read_source(own, source.path);
  }
  for (Path& include : program.include_folders) {
    include = (own / include / "").lexically_normal().parent_path();
    fs::create_directories(include);
  }
  return program;
}

Code with_unit_first(Code code, const std::string& name) {
  const std::string word = RE2::QuoteMeta(name);
  const RE2 definition(R"((?:__global__|\.entry|define)[^;{]*)" + word + R"([^;{]*\{)",
                       RE2::Latin1);
  const auto defines = [&](const RecordedFile& file) {
    return RE2::PartialMatch(file.text, definition);
  };
  auto found = std::ranges::find_if(code.units, defines, &Unit::source);
  if (found == code.units.end()) {
    found = std::ranges::find_if(
        code.units, [&](const Unit& unit) { return std::ranges::any_of(unit.headers, defines); });
  }
  if (found != code.units.end()) {
    std::rotate(code.units.begin(), found, found + 1);
  }
  return code;
}

}  // namespace kerndiff::capture
