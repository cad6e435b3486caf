#include "harness/case/nvcc_command.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <iterator>

#include "harness/case/preprocessor_options.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// What is for the host compiler, the linker or the outputs is left out.
std::vector<std::string> device_options_in(const std::vector<std::string>& words) {
  static const RE2 alone(
      "--?(use_fast_math|expt-relaxed-constexpr|(expt-)?extended-lambda|restrict|G|device-debug|"
      "lineinfo|generate-line-info|extra-device-vectorization|ewp|extensible-whole-program|"
      "nohdinitlist|no-host-device-initializer-list|nohdmoveforward|no-host-device-move-forward)");
  static const RE2 valued(
      "(--?(?:std|ftz|prec-div|prec-sqrt|fmad|rdc|relocatable-device-code|maxrregcount|dopt|Xptxas|"
      "ptxas-options|default-stream|diag-suppress|static-global-template-stub|ftemplate-depth|"
      "Ofc|Ofast-compile|jtd|jump-table-density|device-stack-protector))(=.*)?");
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
    } else if (takes_foreign_word(words[index])) {
      ++index;
    }
  }
  return options;
}

bool is_system_folder(const Path& folder) {
  return folder == "/usr/include" || folder == "/usr/local/include";
}

bool is_own_folder(const Path& folder) {
  std::error_code unreadable;
  return std::filesystem::is_directory(folder, unreadable) && !is_in_toolkit(folder) &&
         !is_system_folder(folder);
}

}  // namespace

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

std::optional<std::string> nvcc_value(std::span<const std::string> words, std::size_t& index,
                                      std::string_view short_name, std::string_view long_name) {
  const std::string& word = words[index];
  const std::string name = word.substr(0, word.find('='));
  if (name != short_name && name != long_name) {
    return std::nullopt;
  }
  if (name.size() < word.size()) {
    return word.substr(name.size() + 1);
  }
  return index + 1 < words.size() ? std::optional(words[++index]) : std::nullopt;
}

bool takes_foreign_word(std::string_view word) {
  static const RE2 flag(R"(-X\w+|--\w+-options|-o|--output-file|-M[FT]|--?run-args)");
  return RE2::FullMatch(std::string(word), flag);
}

std::vector<std::string> with_options_files(std::span<const std::string> words,
                                            const Path& folder) {
  std::vector<std::string> expanded;
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (const auto files = nvcc_value(words, index, "-optf", "--options-file")) {
      for (const std::string_view file : split(*files, ',')) {
        std::ranges::move(words_in(read_file(folder / file)), std::back_inserter(expanded));
      }
    } else {
      expanded.push_back(words[index]);
    }
  }
  return expanded;
}

DeviceFlags device_flags_in(std::vector<std::string> words, const Path& folder) {
  const std::vector<PreprocessorOption> for_preprocessor =
      take_preprocessor_options(words, CudaCompiler::nvcc);
  DeviceFlags flags{.options = device_options_in(words)};
  for (const auto kind :
       {PreprocessorOption::Kind::include_folder, PreprocessorOption::Kind::system_folder}) {
    for (const PreprocessorOption& option : for_preprocessor) {
      const Path path = (folder / option.value / "").parent_path();
      if (option.kind == kind && is_own_folder(path)) {
        flags.include_folders.push_back(path);
      }
    }
  }
  std::vector<Path> places{folder};
  places.insert(places.end(), flags.include_folders.begin(), flags.include_folders.end());
  for (const PreprocessorOption& option : for_preprocessor) {
    const auto holds_it = [&](const Path& place) {
      return option.kind == PreprocessorOption::Kind::first_header &&
             std::filesystem::is_regular_file(place / option.value);
    };
    if (const auto place = std::ranges::find_if(places, holds_it); place != places.end()) {
      flags.pre_includes.push_back(*place / option.value);
    } else if (!option.names_folder()) {
      flags.options.push_back(spelled_for_nvcc(option));
    }
  }
  return flags;
}

bool is_in_toolkit(const Path& path) {
  for (Path folder = path.lexically_normal(); folder.has_relative_path();
       folder = folder.parent_path()) {
    // Some systems put the toolkit's headers among all others.
    if (std::error_code unreadable;
        !is_system_folder(folder) &&
        std::filesystem::exists(folder / "cuda_runtime_api.h", unreadable)) {
      return true;
    }
  }
  return false;
}

}  // namespace kerndiff
