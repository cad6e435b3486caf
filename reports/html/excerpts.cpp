#include "reports/html/excerpts.hpp"

#include <fstream>

#include "harness/ptx/diff.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t excerpt_limit = std::size_t{64} << 10;
constexpr std::size_t total_limit = 8 * mebibyte;
constexpr std::size_t diffed_limit = 4 * mebibyte;

std::string cut_note(std::size_t size) {
  return fmt::format("\n[... {} bytes are left out ...]\n", size - excerpt_limit);
}

/// A log's cause is at its start, and a crash's last words are at its end.
std::string read_both_ends(const Path& path) {
  const std::size_t size = fs::file_size(path);
  if (size <= excerpt_limit) {
    return read_file(path);
  }
  std::string start(excerpt_limit / 4 * 3, '\0');
  std::string end(excerpt_limit / 4, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), std::ssize(start)).seekg(-std::ssize(end), std::ios::end);
  if (!file.read(end.data(), std::ssize(end))) {
    throw Error("it cannot be read");
  }
  return start + cut_note(size) + end;
}

/// A file that is gone or unreadable must not cost the whole report.
PageValue or_why_absent(const std::function<PageValue()>& embed) {
  try {
    return embed();
  } catch (const std::runtime_error& error) {
    return {{"absent", error.what()}};
  }
}

}  // namespace

Excerpts::Excerpts(const Path& folder) : folder_(fs::weakly_canonical(fs::absolute(folder))) {}

Path Excerpts::locate(const std::string& name) const {
  if (texts_.size_in_bytes() > total_limit) {
    throw Error("the page has no room left for it");
  }
  // The names come from a results file, and a page gets published. Only a baseline's PTX may lie
  // elsewhere.
  Path path = fs::weakly_canonical(folder_ / name);
  const bool is_kept_code =
      path.extension() == ".ptx" && std::ranges::count(path, "kerndiff-artifacts") > 0;
  if (*path.lexically_relative(folder_).begin() == ".." && !is_kept_code) {
    throw Error("it lies outside the run's folder");
  }
  if (!fs::is_regular_file(path)) {
    throw Error("it is no longer there");
  }
  return path;
}

PageValue Excerpts::embed(std::string_view text) {
  PageValue lines = PageValue::array();
  for (std::string_view line : split(text.substr(0, text.find_last_not_of('\n') + 1), '\n')) {
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    lines.push_back(replaced(std::string(line), "\t", "    "));
  }
  return {{"text", texts_.add(std::move(lines))}};
}

PageValue Excerpts::embed_file(const std::string& name) {
  const auto [found, is_new] = files_.try_emplace(name);
  if (is_new) {
    found->second = or_why_absent([&] { return embed(read_both_ends(locate(name))); });
  }
  return found->second;
}

PageValue Excerpts::embed_diff(const std::string& older, const std::string& newer) {
  return or_why_absent([&] {
    const std::string diff =
        diff_ptx(read_file(locate(older), diffed_limit), read_file(locate(newer), diffed_limit));
    if (diff.empty()) {
      throw Error("the two are the same but for names and comments");
    }
    return embed(diff.substr(0, excerpt_limit) +
                 (diff.size() > excerpt_limit ? cut_note(diff.size()) : ""));
  });
}

PageValue Excerpts::files_of(const Result& result, bool is_example) {
  PageValue files = PageValue::array();
  const auto add = [&](const char* kind, const std::string& name, PageValue file) {
    file["kind"] = kind;
    file["name"] = name;
    files.push_back(std::move(file));
  };
  for (const std::string& artifact : result.artifacts) {
    if (artifact.ends_with(".ptx") && result.passing_code) {
      add("diff", result.passing_code->toolkit, embed_diff(result.passing_code->path, artifact));
    }
  }
  for (const std::string& source : result.sources) {
    add("source", source, embed_file(source));
  }
  for (const std::string& artifact : result.artifacts) {
    const bool is_code = artifact.ends_with(".ptx");
    add(is_code ? "ptx" : "log", artifact,
        is_code && !is_example
            ? PageValue{{"absent", "the page holds whole PTX only for the first result of a cause"}}
            : embed_file(artifact));
  }
  return files;
}

}  // namespace kerndiff
