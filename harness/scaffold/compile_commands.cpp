#include "harness/scaffold/compile_commands.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "harness/case/preprocessor_options.hpp"
#include "harness/support/json_field.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t database_size_limit = 256 * mebibyte;

/// As a shell splits and unquotes them, with nothing expanded.
std::vector<std::string> words_in(std::string_view command) {
  static const RE2 word(R"re(((?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+))re", RE2::Latin1);
  static const RE2 part(R"re(([^'"\\]+)|\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)")re", RE2::Latin1);
  static const RE2 escape(R"re(\\(["\\$`]))re", RE2::Latin1);
  std::vector<std::string> words;
  re2::StringPiece rest(command.data(), command.size());
  for (re2::StringPiece whole; RE2::FindAndConsume(&rest, word, &whole);) {
    std::string& text = words.emplace_back();
    for (std::string plain, single, literal, in_quotes;
         RE2::Consume(&whole, part, &plain, &single, &literal, &in_quotes);) {
      RE2::GlobalReplace(&in_quotes, escape, R"(\1)");
      text.append(plain).append(single).append(literal).append(in_quotes);
    }
  }
  return words;
}

/// With the contents of each options file in its place, as CMake keeps the folders of headers.
std::vector<std::string> command_in(const JsonField& entry, const Path& folder) {
  static const RE2 file_flag("(?:--options-file|-optf)(?:=(.*))?");
  const auto listed = entry.find("arguments");
  const std::vector<std::string> words =
      listed ? listed->texts() : words_in(entry.at("command").text());
  std::vector<std::string> expanded;
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (std::string file; RE2::FullMatch(words[index], file_flag, &file)) {
      file = file.empty() && index + 1 < words.size() ? words[++index] : file;
      std::ranges::move(words_in(read_file(folder / file, database_size_limit)),
                        std::back_inserter(expanded));
    } else {
      expanded.push_back(words[index]);
    }
  }
  return expanded;
}

/// Each as one word. What is for the host compiler, the linker or the outputs is left out.
std::vector<std::string> device_options_in(const std::vector<std::string>& words) {
  static const RE2 alone(
      "--?(use_fast_math|expt-relaxed-constexpr|(expt-)?extended-lambda|restrict|G|device-debug|"
      "lineinfo|"
      "generate-line-info|extra-device-vectorization)");
  static const RE2 valued(
      "(--?(?:std|ftz|prec-div|prec-sqrt|fmad|rdc|relocatable-device-code|maxrregcount|dopt|Xptxas|"
      "ptxas-options|default-stream|diag-suppress|static-global-template-stub))(=.*)?");
  static const RE2 for_another_tool("-X(linker|cudafe|nvlink|fatbin)|--linker-options");
  std::vector<std::string> options;
  for (std::size_t index = 0; index < words.size(); ++index) {
    std::string flag;
    std::string value;
    if (RE2::FullMatch(words[index], alone)) {
      options.push_back(words[index]);
    } else if (words[index] == "-dc" || words[index] == "--device-c") {
      options.emplace_back("-rdc=true");
    } else if (RE2::FullMatch(words[index], valued, &flag, &value)) {
      options.push_back(flag +
                        (value.empty() && index + 1 < words.size() ? '=' + words[++index] : value));
    } else if (RE2::FullMatch(words[index], for_another_tool)) {
      ++index;
    }
  }
  return options;
}

ProjectFlags flags_in(std::vector<std::string> words, const Path& folder, const Path& source) {
  const std::vector<PreprocessorOption> for_preprocessor =
      take_preprocessor_options(words, CudaCompiler::nvcc);
  ProjectFlags flags{.options = device_options_in(words)};
  for (const PreprocessorOption& option : for_preprocessor) {
    const Path path = std::filesystem::weakly_canonical(folder / option.value);
    if (option.kind == PreprocessorOption::Kind::first_header) {
      const bool is_beside = std::filesystem::exists(path);
      const Path header =
          is_beside ? path.lexically_relative(source.parent_path()) : Path(option.value);
      flags.options.push_back(spelled_for_nvcc({option.kind, header}));
    } else if (!option.names_folder()) {
      flags.options.push_back(spelled_for_nvcc(option));
    } else if (std::filesystem::is_directory(path) &&
               find_paths(path, "{.,..}/cuda_runtime_api.h").empty()) {
      flags.include_folders.push_back(path);
    }
  }
  return flags;
}

}  // namespace

std::optional<Path> find_compile_commands(const Path& source) {
  for (Path folder = source; folder != folder.parent_path();) {
    folder = folder.parent_path();
    for (const char* name : {"compile_commands.json", "build/compile_commands.json"}) {
      if (std::error_code unreadable; std::filesystem::is_regular_file(folder / name, unreadable)) {
        return folder / name;
      }
    }
  }
  return std::nullopt;
}

std::optional<ProjectFlags> flags_of(const Path& source, const Path& database) {
  const JsonFile file(database, database_size_limit);
  for (const JsonField& entry : file.root().items()) {
    const Path folder =
        std::filesystem::absolute(database).parent_path() / entry.at("directory").text();
    if (std::error_code absent;
        !std::filesystem::equivalent(folder / entry.at("file").text(), source, absent)) {
      continue;
    }
    // A launcher such as ccache may come first.
    std::vector<std::string> words = command_in(entry, folder);
    if (std::ranges::any_of(words, [](const Path& word) { return word.filename() == "nvcc"; })) {
      ProjectFlags flags = flags_in(std::move(words), folder, source);
      flags.database = database;
      return flags;
    }
  }
  return std::nullopt;
}

}  // namespace kerndiff
