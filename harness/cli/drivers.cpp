#include "harness/cli/drivers.hpp"

#include <fmt/core.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/matrix_flags.hpp"
#include "harness/device/driver_names.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/drivers.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {
namespace {

constexpr unsigned drivers_at_a_time = 3;

/// Each once.
std::vector<DriverRelease> drivers_among(const std::vector<std::string>& items) {
  const std::vector<DriverRelease> known = DriverCache().known();
  std::vector<DriverRelease> releases;
  for (const std::string& item : items) {
    for (DriverRelease& release : select_driver_releases(item, known)) {
      if (std::ranges::count(releases, release.version, &DriverRelease::version) == 0) {
        releases.push_back(std::move(release));
      }
    }
  }
  return releases;
}

void tell_of(const DriverRelease& release, const std::string& what, std::FILE* news) {
  fmt::print(news, "{}: {}\n", release.version, printable(what));
  std::fflush(news);
}

void list_drivers() {
  const DriverCache cache;
  std::vector<std::vector<Cell>> rows;
  for (const DriverRelease& release : cache.known()) {
    const std::optional<Path> folder = cache.find(release.version);
    rows.push_back({{release.version},
                    {release.cuda_release.empty() ? "" : "CUDA " + release.cuda_release},
                    folder ? Cell{"installed", Colour::green} : Cell{"available", Colour::faint},
                    {folder                  ? folder->string()
                     : release.conda.empty() ? "from Debian"
                                             : "from conda-forge"}});
  }
  fmt::print("{}", format_table(rows, Terminal::detect(STDOUT_FILENO), ""));
}

void install_drivers(const std::vector<std::string>& items, std::FILE* news) {
  const DriverCache cache;
  const std::vector<DriverRelease> releases = drivers_among(items);
  // One driver that cannot be had does not hold up the others.
  std::vector<std::string> failures(releases.size());
  parallel_for(releases.size(), drivers_at_a_time, [&](std::size_t index) {
    const DriverRelease& release = releases[index];
    if (const std::optional<Path> folder = cache.find(release.version)) {
      tell_of(release, "already installed in " + folder->string(), news);
      return;
    }
    tell_of(release, "downloading", news);
    try {
      tell_of(release, "installed in " + cache.install(release).string(), news);
    } catch (const Error& error) {
      failures[index] = error.what();
    }
  });
  std::erase(failures, "");
  if (!failures.empty()) {
    throw Error("{}", join(failures, "\n"));
  }
}

}  // namespace

void install_named_drivers(const std::vector<std::string>& values) {
  std::vector<std::string> versions;
  for (const std::string& item : items_of(values)) {
    if (std::optional<std::string> version = version_named(item)) {
      versions.push_back(std::move(*version));
    }
  }
  install_drivers(versions, stderr);
}

Action declare_drivers(CLI::App& command) {
  const auto set = std::make_shared<std::vector<std::string>>();
  command.require_subcommand(1);
  command.add_subcommand("list", "Show the drivers that can be installed, and those that are");
  CLI::App* install =
      command.add_subcommand("install", "Download drivers' libraries into the cache");
  CLI::App* remove = command.add_subcommand("remove", "Delete drivers from the cache");
  for (CLI::App* one : {install, remove}) {
    one->add_option("SET", *set, "Versions (590, 590.48.01) and ranges (525..590)")
        ->type_name("")
        ->required();
  }
  return [set, install, remove] {
    if (install->parsed()) {
      install_drivers(items_of(*set), stdout);
    } else if (remove->parsed()) {
      for (const DriverRelease& release : drivers_among(items_of(*set))) {
        tell_of(release, DriverCache().remove(release.version) ? "removed" : "not in the cache",
                stdout);
      }
    } else {
      list_drivers();
    }
    return 0;
  };
}

}  // namespace kerndiff
