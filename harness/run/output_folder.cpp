#include "harness/run/output_folder.hpp"

#include <array>
#include <ctime>

#include "harness/support/error.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view results_name = "results.json";
constexpr std::string_view artifacts_name = "kerndiff-artifacts";

Descriptor claim(const Path& folder, bool overwrite) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) {
    throw Error("cannot make the output folder {}: {}", folder.string(), failure.message());
  }
  Descriptor lock = try_lock(folder / ".kerndiff-lock");
  if (!lock.is_open()) {
    throw Error("another run is writing to {}", folder.string());
  }
  if (!overwrite && fs::exists(folder / results_name)) {
    throw Error("{} already holds results; give another --out, or add --overwrite",
                folder.string());
  }
  return lock;
}

}  // namespace

OutputFolder::OutputFolder(Path path, bool overwrite)
    : path_(std::move(path)), lock_(claim(path_, overwrite)), pending_(path_) {}

Path OutputFolder::results_path() const {
  return path_ / results_name;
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
  for (const auto& [extension, contents] : {std::pair{"ptx", &code.ptx}, {"log", &code.log}}) {
    if (!contents->empty()) {
      kept.push_back(fmt::format("{}/{}/{}-{}-{}.{}", artifacts_name, key.case_name, key.toolkit,
                                 key.arch, name_of(key.route), extension));
      if (contents == &code.log && code.whole_log) {
        code.whole_log->copy_to(pending_.path() / kept.back());
      } else {
        write_file(pending_.path() / kept.back(), *contents);
      }
    }
  }
  return kept;
}

void OutputFolder::publish(std::string_view results_json) const {
  write_file(results_path(), results_json);
  fs::remove_all(path_ / artifacts_name);
  if (const Path artifacts = pending_.path() / artifacts_name; fs::exists(artifacts)) {
    fs::rename(artifacts, path_ / artifacts_name);
  }
}

}  // namespace kerndiff
