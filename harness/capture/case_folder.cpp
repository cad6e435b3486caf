#include "harness/capture/case_folder.hpp"

#include <fmt/core.h>

#include "harness/capture/program_files.hpp"
#include "harness/case/npy.hpp"
#include "harness/scaffold/kernels.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

constexpr std::size_t longest_list = 64;
constexpr std::string_view index_name = ".captured";

bool is_constant(const Buffer& buffer) {
  const std::size_t step = size_of(buffer.type);
  return buffer.size() > 1 && buffer.bytes.compare(step, std::string::npos, buffer.bytes, 0,
                                                   buffer.bytes.size() - step) == 0;
}

Path twin_of(Path manifest, std::string_view suffix) {
  return manifest.replace_filename(fmt::format("{}_{}.json", manifest.stem().string(), suffix));
}

}  // namespace

std::optional<Path> CaseFolder::find(const std::string& identity) const {
  const Path entry = folder_ / index_name / identity;
  if (!std::filesystem::exists(entry)) {
    return std::nullopt;
  }
  Path manifest = read_file(entry);
  return std::filesystem::exists(folder_ / manifest) ? std::optional(manifest) : std::nullopt;
}

Path CaseFolder::free_name(const Code& code, const std::string& kernel) const {
  const std::string source = file_word(Path(code.units[0].source.path).stem());
  const Path stem = Path(source.empty() ? "program" : source) / file_word(kernel);
  const auto is_taken = [&](const Path& manifest) {
    return std::filesystem::exists(folder_ / manifest) ||
           std::filesystem::exists(folder_ / twin_of(manifest, "recorded"));
  };
  Path manifest = stem.string() + ".json";
  for (int number = 2; is_taken(manifest); ++number) {
    manifest = fmt::format("{}-{}.json", stem.string(), number);
  }
  return manifest;
}

std::optional<Path> CaseFolder::write(const Path& manifest, const Code& code,
                                      const std::vector<Slot>& slots, Draft draft) const {
  std::map<Path, std::string> arrays;
  const auto file_for = [&](const Buffer& contents) {
    if (contents.size() <= longest_list) {
      return Path();
    }
    std::string text = to_npy(contents);
    const Path file = folder_ / "data" / (digest(text).substr(0, 20) + ".npy");
    if (!std::filesystem::exists(file)) {
      arrays[file] = std::move(text);
    }
    return file;
  };
  ManifestLayout layout{.folder = (folder_ / manifest).parent_path()};
  for (BufferSpec& buffer : draft.test_case.buffers) {
    ManifestLayout::Entry& entry = layout.arguments.emplace_back();
    if (const auto* input = std::get_if<Buffer>(&buffer.input);
        input != nullptr && !buffer.by_value) {
      if (is_constant(*input)) {
        buffer.input = Generator{.first = (*input)[0], .seed = short_digest(buffer.name)};
      } else {
        entry.input_file = file_for(*input);
      }
    }
    entry.expected_file = buffer.expected ? file_for(std::get<Buffer>(*buffer.expected)) : "";
  }
  std::size_t total = 0;
  for (const Path& file : find_paths(folder_, "data/*.npy")) {
    total += std::filesystem::file_size(file);
  }
  for (const auto& [file, text] : arrays) {
    total += text.size();
  }
  if (total > max_folder_bytes && !arrays.empty()) {
    return std::nullopt;
  }
  for (const auto& [file, text] : arrays) {
    write_file(file, text);
  }
  ProgramSpec stored = write_program(code, folder_ / "sources");
  stored.options = draft.test_case.program.options;
  draft.test_case.program = std::move(stored);
  const std::string text = writer_(slots, draft, std::move(layout));
  // Two launches may have been cut to the same.
  for (const Path& other : find_paths((folder_ / manifest).parent_path(), "*.json")) {
    if (std::filesystem::file_size(other) == text.size() && read_file(other) == text) {
      return manifest.parent_path() / other.filename();
    }
  }
  write_file(folder_ / manifest, text);
  return manifest;
}

std::optional<Path> CaseFolder::add(const std::string& identity, const Code& code,
                                    const std::string& kernel, const CapturedCase& captured) const {
  std::filesystem::create_directories(folder_ / index_name);
  const Descriptor lock = wait_for_lock(folder_ / index_name / "lock");
  if (std::optional<Path> meanwhile = find(identity)) {
    return meanwhile;
  }
  std::optional<Path> manifest =
      write(free_name(code, kernel), code, captured.slots, captured.draft);
  if (!manifest) {
    return std::nullopt;
  }
  write_file(folder_ / index_name / identity, manifest->string());
  if (captured.recorded && !std::filesystem::exists(folder_ / twin_of(*manifest, "recorded"))) {
    write(twin_of(*manifest, "recorded"), code, captured.slots, *captured.recorded);
  }
  for (std::size_t number = 0; const Draft& draft : captured.widened) {
    const Path name = twin_of(*manifest, fmt::format("branches{}", ++number));
    if (!std::filesystem::exists(folder_ / name)) {
      write(name, code, captured.slots, draft);
    }
  }
  return manifest;
}

}  // namespace kerndiff::capture
