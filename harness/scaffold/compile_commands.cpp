#include "harness/scaffold/compile_commands.hpp"

#include <algorithm>

#include "harness/case/nvcc_command.hpp"
#include "harness/case/nvcc_targets.hpp"
#include "harness/case/preprocessor_options.hpp"
#include "harness/device/driver.hpp"
#include "harness/support/json_field.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t database_size_limit = 256 * mebibyte;

std::vector<std::string> command_in(const JsonField& entry, const Path& folder) {
  const auto listed = entry.find("arguments");
  return with_options_files(listed ? listed->texts() : words_in(entry.at("command").text()),
                            folder);
}

ProjectFlags flags_in(std::vector<std::string> words, const Path& folder, const Path& source) {
  DeviceFlags device = device_flags_in(std::move(words), folder);
  ProjectFlags flags{.options = std::move(device.options)};
  for (const Path& header : device.pre_includes) {
    flags.options.push_back(spelled_for_nvcc(
        {PreprocessorOption::Kind::first_header,
         std::filesystem::canonical(header).lexically_relative(source.parent_path())}));
  }
  for (const Path& include_folder : device.include_folders) {
    flags.include_folders.push_back(std::filesystem::canonical(include_folder));
  }
  return flags;
}

/// A launcher such as ccache may come first.
bool runs_nvcc(const std::vector<std::string>& words) {
  return std::ranges::any_of(words, [](const Path& word) { return word.filename() == "nvcc"; });
}

bool compiles_cuda(const std::vector<std::string>& words, const Path& source) {
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (const std::optional<std::string> language = nvcc_value(words, index, "-x", "--x")) {
      return language == "cu";
    }
  }
  return source.extension() == ".cu";
}

Path folder_of(const JsonField& entry, const Path& database) {
  return std::filesystem::absolute(database).parent_path() / entry.at("directory").text();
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
    const Path folder = folder_of(entry, database);
    if (std::error_code absent;
        !std::filesystem::equivalent(folder / entry.at("file").text(), source, absent)) {
      continue;
    }
    std::vector<std::string> words = command_in(entry, folder);
    if (runs_nvcc(words)) {
      ProjectFlags flags = flags_in(std::move(words), folder, source);
      flags.database = database;
      return flags;
    }
  }
  return std::nullopt;
}

std::vector<ProjectCompile> compiles_in(const Path& database) {
  const Architecture portable = *architecture_in(std::string(portable_arch));
  const JsonFile file(database, database_size_limit);
  std::vector<ProjectCompile> compiles;
  for (const JsonField& entry : file.root().items()) {
    const Path folder = folder_of(entry, database);
    const Path given = folder / entry.at("file").text();
    const Path source = std::filesystem::weakly_canonical(given.parent_path()) / given.filename();
    std::vector<std::string> words = command_in(entry, folder);
    if (runs_nvcc(words) && compiles_cuda(words, source)) {
      const Architecture target = choose_target(take_targets(words), portable);
      compiles.push_back({source, flags_in(std::move(words), folder, source),
                          target.runs_on(portable) ? "" : "sm_" + target.text()});
      compiles.back().flags.database = database;
    }
  }
  return compiles;
}

}  // namespace kerndiff
