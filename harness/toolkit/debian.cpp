#include "harness/toolkit/debian.hpp"

#include "harness/support/error.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/clients.hpp"

namespace kerndiff {
namespace {

/// Its standard output.
std::string output_of(const Command& command) {
  Outcome outcome = run_program(command);
  if (!outcome.ending.succeeded()) {
    throw Error("{} {}: {}", command.arguments[0], describe(outcome.ending), last_words(outcome));
  }
  return std::move(outcome.out);
}

/// With a slash at its end.
std::string debian_mirror() {
  if (const std::optional<std::string> named = environment(debian_mirror_variable)) {
    return named->ends_with('/') ? *named : *named + '/';
  }
  if (find_program("apt-get")) {
    const std::string sources = output_of(
        {{"apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(COMPONENT)"}});
    // Other makers' archives for Debian have the same name, but seldom a component `main`.
    for (const std::string_view source : split(sources, '\n')) {
      if (source.starts_with("http") && source.ends_with("/debian/ main")) {
        return std::string(source.substr(0, source.find(' ')));
      }
    }
  }
  throw Error("this machine names no mirror of Debian's archive")
      .with_remedy(fmt::format("set {} to the address of one", debian_mirror_variable));
}

void download_checked(const std::string& mirror, const DebianPackage& package, const Path& file) {
  // A transfer that stands still for a minute has failed.
  output_of(
      {{"curl", "--fail", "--silent", "--show-error", "--location", "--globoff", "--speed-time",
        "60", "--speed-limit", "1", "--output", file, "--url", mirror + package.file}});
  if (const std::uint64_t bytes = std::filesystem::file_size(file); bytes < package.bytes) {
    throw Error("the download was cut off after {} of {} bytes", bytes, package.bytes);
  }
  const std::string sum =
      output_of({{"sha256sum", file.filename()}, {}, file.parent_path()}).substr(0, 64);
  if (sum != package.sha256) {
    throw Error("the download is damaged: its SHA-256 is {}, and should be {}", sum,
                package.sha256);
  }
}

}  // namespace

void unpack_debian_packages(std::span<const DebianPackage> packages, const Path& prefix) {
  const std::string mirror = debian_mirror();
  const Path work = std::filesystem::absolute(prefix).parent_path();
  std::filesystem::create_directories(prefix);
  for (const DebianPackage& package : packages) {
    try {
      download_checked(mirror, package, work / "package.deb");
      output_of({{"ar", "x", "package.deb", "data.tar.xz"}, {}, work});
      output_of({{"tar", "--extract", "--no-same-owner", "--file", "data.tar.xz", "--directory",
                  prefix.filename()},
                 {},
                 work});
    } catch (const Error& error) {
      throw Error("{}: {}", Path(package.file).filename().string(), error.what());
    }
  }
}

}  // namespace kerndiff
