// The stand-in of nvlink, which finds the Code of each object that was linked.

#include <elf.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <set>

#include "harness/capture/nvcc/layout.hpp"
#include "harness/capture/nvcc/program/program.hpp"
#include "harness/case/nvcc_command.hpp"
#include "harness/ptx/link.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

constexpr std::size_t object_size_limit = 4096 * mebibyte;

/// An archive's members, or else the file itself.
Words objects_in(const Path& file) {
  constexpr std::size_t header_size = 60;
  constexpr std::size_t size_field = 48;
  const std::string bytes = read_file(file, object_size_limit);
  const bool is_thin = bytes.starts_with("!<thin>\n");
  if (!is_thin && !bytes.starts_with("!<arch>\n")) {
    return {bytes};
  }
  Words objects;
  for (std::size_t at = bytes.find('\n') + 1; at + header_size <= bytes.size();) {
    const std::size_t size = std::strtoull(&bytes[at + size_field], nullptr, 10);
    std::string member = bytes.substr(at + header_size, size);
    if (is_thin && bytes.compare(at, 2, "//") == 0) {
      // A thin archive has only its members' paths, which are in this table.
      for (const std::string_view line : split(trim(member), '\n')) {
        objects.push_back(
            read_file(file.parent_path() / line.substr(0, line.size() - 1), object_size_limit));
      }
      break;
    }
    at += header_size + member.size() + member.size() % 2;
    if (member.starts_with(ELFMAG)) {
      objects.push_back(std::move(member));
    }
  }
  return objects;
}

/// The file that each word names, which for -l is a static library, or else an empty path.
std::vector<Path> inputs_of(const Words& words) {
  Words folders;
  for (const std::string& word : words) {
    if (word.starts_with("-L")) {
      folders.push_back(word.substr(2));
    }
  }
  const auto is_file = [](const Path& path) {
    std::error_code absent;
    return std::filesystem::is_regular_file(path, absent);
  };
  std::vector<Path> files(words.size());
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    if (takes_foreign_word(word)) {
      ++index;
    } else if (word.starts_with("-l")) {
      const Path name = fmt::format("lib{}.a", word.substr(2));
      const auto folder =
          std::ranges::find_if(folders, [&](const Path& place) { return is_file(place / name); });
      files[index] = folder == folders.end() ? Path() : *folder / name;
    } else if (is_file(word)) {
      files[index] = word;
    }
  }
  return files;
}

/// Some of the stand-in's static libraries are linker scripts or empty, and nvlink warns of both.
Words without_placeholders(const Words& words) {
  constexpr std::size_t placeholder_size_limit = 8192;
  const std::vector<Path> files = inputs_of(words);
  Words kept;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const Path& file = files[index];
    const bool is_small =
        file.extension() == ".a" && std::filesystem::file_size(file) < placeholder_size_limit;
    const std::string text = is_small ? read_file(file) : "";
    if (text != empty_archive && !text.starts_with("INPUT(")) {
      kept.push_back(words[index]);
    }
  }
  return kept;
}

/// The ids of the objects that nvlink took, which the program will register.
std::set<std::string> modules_in(const Words& lists) {
  static const RE2 entry(R"(DEFINE_REGISTER_FUNC\((\w+)\))");
  const std::string text = lists.empty() ? "" : read_file(lists.back());
  re2::StringPiece rest(text);
  std::set<std::string> modules;
  for (std::string id; RE2::FindAndConsume(&rest, entry, &id);) {
    modules.insert(id);
  }
  return modules;
}

/// Adds the Code of an object that has some of the modules, and takes those off the list.
void take_object(const std::string& object, std::set<std::string>& modules,
                 std::vector<Code>& parts) {
  static const RE2 wrapper(R"(__fatbinwrap(\w+))", RE2::Latin1);
  re2::StringPiece rest(object);
  std::size_t taken = 0;
  for (std::string id; RE2::FindAndConsume(&rest, wrapper, &id);) {
    taken += modules.erase(id);
  }
  constexpr std::string_view magic = "\x50\xed\x55\xba";
  constexpr std::size_t header_size = 16;
  for (std::size_t at = object.find(magic);
       taken > 0 && at != std::string::npos && at + header_size < object.size();
       at = object.find(magic, at + 1)) {
    if (auto code = find_code(std::string_view(object).substr(at, image_at(&object[at]).size()))) {
      parts.push_back(std::move(*code));
    }
  }
}

Code joined(std::vector<Code> parts) {
  std::vector<NamedPtx> modules;
  for (const Code& part : parts) {
    modules.push_back({part.units.at(0).source.path, part.ptx});
  }
  JoinedPtx whole = join_ptx(modules);
  if (!whole.problem.empty()) {
    fmt::print(stderr, "kerndiff: nvlink: the emulator cannot run this program: {}\n",
               printable(whole.problem));
  }
  Code code{.ptx = std::move(whole.ptx)};
  for (Code& part : parts) {
    if (std::pair(part.arch.size(), part.arch) > std::pair(code.arch.size(), code.arch)) {
      code.arch = part.arch;
    }
    std::ranges::move(part.units, std::back_inserter(code.units));
  }
  return code;
}

}  // namespace

int run_nvlink(const Path& tool, Words arguments) {
  arguments = without_placeholders(arguments);
  if (const int status = run_tool(tool, arguments)) {
    return status;
  }
  const Words words = with_options_files(arguments, ".");
  const Words outputs = values_of(words, "-o", "--output-file");
  if (outputs.empty() || !std::filesystem::is_regular_file(outputs.back())) {
    return 0;
  }
  std::set<std::string> modules = modules_in(values_of(words, "", "--register-link-binaries"));
  std::vector<Code> parts;
  for (const Path& file : inputs_of(words)) {
    if (file.extension() == ".cubin" || file.extension() == ".fatbin") {
      if (std::optional<Code> code = code_in(file)) {
        parts.push_back(std::move(*code));
      }
    } else if (!modules.empty() && !file.empty()) {
      for (const std::string& object : objects_in(file)) {
        take_object(object, modules, parts);
      }
    }
  }
  if (!parts.empty()) {
    Code code = joined(std::move(parts));
    code.is_lto = std::ranges::count(words, "-dlto") + std::ranges::count(words, "-lto") > 0;
    store_code(read_file(outputs.back(), object_size_limit), code);
  }
  return 0;
}

}  // namespace kerndiff::capture
