#include "harness/run/journal.hpp"

#include <fcntl.h>

#include <fstream>

#include "harness/results/results_file.hpp"
#include "harness/run/plan_record.hpp"
#include "harness/support/error.hpp"

namespace kerndiff {
namespace {

RunRecord read_journal(const Path& path) {
  std::ifstream stream(path, std::ios::binary);
  std::string line;
  std::getline(stream, line);
  RunRecord run;
  try {
    run = parse_run(line);
  } catch (const Error& error) {
    throw Error("{}: line 1: {}", path.string(), error.what());
  }
  while (std::getline(stream, line)) {
    try {
      run.results.push_back(parse_result(line));
    } catch (const Error&) {
      continue;  // The result is simply missing.
    }
  }
  return run;
}

}  // namespace

Journal::Journal(const OutputFolder& folder, RunRecord& run, std::span<const Case> cases,
                 bool resumes)
    : path_(folder.journal_path()) {
  const bool exists = std::filesystem::exists(path_);
  if (exists || (resumes && std::filesystem::exists(folder.results_path()))) {
    RunRecord earlier = exists ? read_journal(path_) : read_run(folder.path()).record;
    if (const std::string why = why_not_resumable(earlier, run, cases); !why.empty()) {
      throw Error(
          "cannot resume the run in {}, as the plan has changed: {}\n"
          "  Repeat its command, or give another --out, or start anew with --overwrite.",
          folder.path().string(), why);
    }
    run.started = earlier.started;
    earlier_ = std::move(earlier.results);
  }
  if (!exists) {
    std::string text = replaced(to_json(run), "\n", "");
    for (const Result& result : earlier_) {
      text += '\n' + to_json(result);
    }
    write_file(path_, text);
  }
  file_ = Descriptor(
      checked(open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), "open " + path_.string()));
}

void Journal::add(const Result& result) {
  // The line break comes first, so that a line that was cut short spoils no other.
  const std::string line = '\n' + to_json(result);
  const std::lock_guard lock(mutex_);
  for (std::string_view rest = line; !rest.empty();) {
    rest.remove_prefix(
        checked(write(file_.get(), rest.data(), rest.size()), "write " + path_.string()));
  }
}

}  // namespace kerndiff
