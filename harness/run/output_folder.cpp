#include "harness/run/output_folder.hpp"

#include <array>
#include <ctime>

#include "harness/case/source.hpp"
#include "harness/results/results_file.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view artifacts_name = "kerndiff-artifacts";
constexpr std::string_view unfinished_name = "kerndiff-unfinished";

Descriptor claim(const Path& folder, Start start) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) {
    throw Error("cannot make the output folder {}: {}", folder.string(), failure.message());
  }
  Descriptor lock = try_lock(folder / ".kerndiff-lock");
  if (!lock.is_open()) {
    throw Error("another run is writing to {}", folder.string());
  }
  if (start == Start::fresh && fs::exists(folder / results_name)) {
    throw Error("{} already holds results; give another --out, or add --overwrite",
                folder.string());
  }
  return lock;
}

Path make_spare_folder(const Path& parent) {
  for (int number = 1;; ++number) {
    if (Path path = parent / fmt::format("kerndiff-earlier-{}", number);
        fs::create_directory(path)) {
      return path;
    }
  }
}

/// The drafts of the files that were being written when a run was killed.
void remove_drafts(const Path& folder) {
  std::vector<Path> drafts;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with(".kerndiff-")) {
      drafts.push_back(entry.path());
    }
  }
  std::ranges::for_each(drafts, [](const Path& draft) { fs::remove_all(draft); });
}

/// A path without the characters that Windows, and so GitHub's upload of artifacts, refuses. A
/// digest keeps the names apart that had some.
std::string portable(const std::string& path) {
  constexpr std::string_view refused = "\"*:<>?\\|\r\n";
  constexpr std::size_t longest_stem = 200;
  std::vector<std::string> parts;
  for (const std::string_view part : split(path, '/')) {
    std::string& name = parts.emplace_back(part);
    std::ranges::replace_if(
        name, [&](char one) { return refused.find(one) != std::string_view::npos; }, '_');
    if (name != part) {
      const std::string extension = Path(name).extension();
      const std::size_t kept = extension.size() <= 8 ? extension.size() : 0;
      std::size_t end = std::min(name.size() - kept, longest_stem);
      while (end > 0 && (name[end] & 0xc0) == 0x80) {
        --end;  // Not inside a character of UTF-8.
      }
      name.replace(end, name.size() - kept - end, "-" + digest(part).substr(0, 8));
    }
  }
  return join(parts, "/");
}

/// One compile serves all drivers, so they share a name.
std::string code_path(const ResultKey& key, std::string_view extension) {
  return portable(fmt::format("{}/{}/{}-{}-{}{}{}", artifacts_name, key.case_name, key.toolkit,
                              key.arch, name_of(key.route),
                              key.option_set == default_option_set ? "" : "-" + key.option_set,
                              extension));
}

std::string passing_code_path(ResultKey key, const std::string& toolkit) {
  key.toolkit = toolkit;
  return code_path(key, ".passing.ptx");
}

/// A driver's name may be a path, and two devices may share one.
std::string buffer_path(const ResultKey& key, const std::string& name) {
  const std::string device =
      key.driver == "emulator"
          ? key.driver
          : digest(key.driver + '\n' + key.device + key.driver_version).substr(0, 8);
  return code_path(key, fmt::format(".{}/{}", device, name));
}

/// Two sources of a case may have one name in different folders.
std::string source_path(const std::string& case_name, std::size_t position, const Path& source) {
  return portable(fmt::format("{}/{}/source{}/{}", artifacts_name, case_name,
                              position == 0 ? "" : fmt::format("-{}", position + 1),
                              source.filename().string()));
}

}  // namespace

Path resolved_folder(const Path& folder) {
  const Path path = fs::weakly_canonical(fs::absolute(folder));
  return path.has_filename() ? path : path.parent_path();
}

OutputFolder::OutputFolder(Path path, Start start)
    : path_(std::move(path)), lock_(claim(path_, start)) {
  const bool has_journal = fs::exists(journal_path());
  if (has_journal && start == Start::fresh) {
    moved_aside_ = make_spare_folder(path_);
    fs::rename(unfinished(), moved_aside_ / unfinished_name);
  } else if (has_journal && start == Start::resume) {
    remove_drafts(unfinished());
  } else {
    fs::remove_all(unfinished());
  }
  const Path artifacts = unfinished() / artifacts_name;
  const bool were_published = start == Start::resume && !fs::exists(artifacts);
  fs::create_directories(unfinished());
  if (were_published && fs::exists(path_ / artifacts_name)) {
    const ScratchFolder draft(unfinished());
    fs::copy(path_ / artifacts_name, draft.path() / artifacts_name, fs::copy_options::recursive);
    fs::rename(draft.path() / artifacts_name, artifacts);
  }
  fs::create_directory(artifacts);
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  if (!fs::exists(journal_path(), ignored)) {
    fs::remove_all(unfinished(), ignored);
  }
}

Path OutputFolder::unfinished() const {
  return path_ / unfinished_name;
}

Path OutputFolder::results_path() const {
  return path_ / results_name;
}

Path OutputFolder::journal_path() const {
  return unfinished() / "journal.jsonl";
}

Path OutputFolder::checkpoints_path() const {
  return unfinished() / "sweeps";
}

Path OutputFolder::pending(const std::string& path) const {
  // In a merge, the names come from files.
  if (*Path(path).lexically_normal().begin() != artifacts_name) {
    throw Error("cannot keep {}: it would lie outside {}", path, artifacts_name);
  }
  return unfinished() / path;
}

Path OutputFolder::fresh_path() {
  const Path parent = "kerndiff-results";
  std::error_code failure;
  fs::create_directories(parent, failure);
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> stamp{};
  std::strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", std::localtime(&now));
  Path path = parent / stamp.data();
  // Creating it is what reserves the name. Any other failure is reported when it is claimed.
  for (int attempt = 2; !fs::create_directory(path, failure) && !failure; ++attempt) {
    path = parent / fmt::format("{}-{}", stamp.data(), attempt);
  }
  return path;
}

std::vector<std::string> OutputFolder::keep_artifacts(const ResultKey& key,
                                                      const Compilation& code) const {
  std::vector<std::string> kept;
  if (!code.ptx.empty()) {
    write_file(pending(kept.emplace_back(code_path(key, ".ptx"))), code.ptx);
  }
  // A driver's compiler has a part in the log.
  const std::string log = code_path(
      key, key.driver_version.empty() ? ".log" : fmt::format("-driver-{}.log", key.driver_version));
  if (code.whole_log) {
    code.whole_log->copy_to(pending(kept.emplace_back(log)));
  } else if (!code.log.empty()) {
    write_file(pending(kept.emplace_back(log)), code.log);
  }
  return kept;
}

std::vector<std::string> OutputFolder::keep_sources(const Case& test_case) const {
  std::vector<std::string> kept;
  for (const Source& source : test_case.program.sources) {
    kept.push_back(source_path(test_case.name, kept.size(), source.path));
    if (!fs::exists(pending(kept.back()))) {
      write_file(pending(kept.back()), source.text);
    }
  }
  return kept;
}

std::vector<std::string> OutputFolder::keep_buffers(
    const ResultKey& key, const std::map<std::string, std::string>& files) const {
  std::vector<std::string> kept;
  for (const auto& [name, contents] : files) {
    write_file(pending(kept.emplace_back(buffer_path(key, name))), contents);
  }
  return kept;
}

PassingCode OutputFolder::keep_passing_code(const ResultKey& key, const std::string& ptx) const {
  PassingCode kept{key.toolkit, passing_code_path(key, key.toolkit)};
  write_file(pending(kept.path), ptx);
  return kept;
}

void OutputFolder::take_in(Result& result) const {
  const auto copy = [&](std::string& path, const std::string& own) {
    if (!Path(path).is_absolute()) {
      return;
    }
    const bool is_there = fs::is_regular_file(path);
    if (is_there) {
      fs::create_directories(pending(own).parent_path());
      fs::copy_file(path, pending(own), fs::copy_options::skip_existing);
    }
    path = is_there ? own : "";
  };
  for (std::string& path : result.artifacts) {
    copy(path, code_path(result.key, Path(path).extension().string()));
  }
  for (std::string& path : result.sources) {
    copy(path, source_path(result.key.case_name, &path - result.sources.data(), path));
  }
  for (std::string& path : result.buffers) {
    copy(path, buffer_path(result.key, Path(path).filename().string()));
  }
  std::erase(result.buffers, "");
  std::erase(result.artifacts, "");
  std::erase(result.sources, "");
  if (std::optional<PassingCode>& code = result.passing_code) {
    copy(code->path, passing_code_path(result.key, code->toolkit));
    code = code->path.empty() ? std::nullopt : code;
  }
}

void OutputFolder::publish(RunRecord& run) const {
  std::ranges::for_each(run.results, [&](Result& result) { take_in(result); });
  // All that needs room comes before anything old is lost.
  write_file(unfinished() / results_name, to_json(run));
  fs::remove_all(path_ / artifacts_name);
  if (!fs::is_empty(unfinished() / artifacts_name)) {
    fs::rename(unfinished() / artifacts_name, path_ / artifacts_name);
  }
  fs::rename(unfinished() / results_name, results_path());
  fs::remove(journal_path());
}

}  // namespace kerndiff
