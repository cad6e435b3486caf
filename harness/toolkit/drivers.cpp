#include "harness/toolkit/drivers.hpp"

#include <algorithm>

#include "harness/support/error.hpp"
#include "harness/support/json_field.hpp"
#include "harness/toolkit/clients.hpp"

namespace kerndiff {
namespace {

Version number_of(const DriverRelease& release) {
  return Version::parse(release.version).value();
}

/// The folder under `prefix` that has the driver's libraries.
Path libraries_in(const Path& prefix, const std::string& version) {
  const std::vector<Path> found =
      find_paths(prefix, "{cuda-compat,usr/lib/*/nvidia/*}/libcuda.so." + version);
  if (found.empty()) {
    throw Error("its packages have no libcuda.so.{}", version);
  }
  return found[0].parent_path();
}

}  // namespace

std::vector<DriverRelease> read_driver_catalogue(const Path& file) {
  const JsonFile catalogue(file, mebibyte);
  std::vector<DriverRelease> releases;
  for (const JsonField& row : catalogue.root().at("drivers").items()) {
    row.allow_keys({"version", "cuda", "conda", "debian"});
    DriverRelease release{row.at("version").text(), row.at("cuda").text()};
    if (!Version::parse(release.version)) {
      row.at("version").fail("must be a version, such as 590.48.01");
    }
    if (const std::optional<JsonField> conda = row.find("conda")) {
      release.conda.conda_packages = {conda->text()};
    } else {
      for (const JsonField& package : row.at("debian").items()) {
        release.debian_packages.push_back({package.at("file").text(),
                                           package.at("bytes").whole_number(1, 4096 * mebibyte),
                                           package.at("sha256").text()});
      }
    }
    releases.push_back(std::move(release));
  }
  std::ranges::sort(releases, {}, number_of);
  return releases;
}

std::optional<Path> DriverCache::find(const std::string& version) const {
  const Path folder = folder_.path() / version;
  const auto has = [&](const char* library) {
    return std::filesystem::exists(folder / fmt::format("{}.so.{}", library, version));
  };
  return has("libcuda") && has("libnvidia-ptxjitcompiler") ? std::optional(folder) : std::nullopt;
}

std::vector<DriverRelease> DriverCache::known() const {
  std::vector<DriverRelease> releases =
      read_driver_catalogue(installed_path("share/kerndiff/drivers.json"));
  for (const Path& folder : find_paths(folder_.path(), "*.*")) {
    const std::string version = folder.filename();
    if (Version::parse(version) && find(version) &&
        std::ranges::count(releases, version, &DriverRelease::version) == 0) {
      releases.push_back({version});
    }
  }
  std::ranges::sort(releases, {}, number_of);
  return releases;
}

Path DriverCache::install(const DriverRelease& release) const {
  const std::string& version = release.version;
  const Descriptor held = folder_.lock(version);
  Path destination = folder_.path() / version;
  if (find(version)) {
    return destination;
  }
  const ScratchFolder scratch(folder_.staging(version));
  const Path prefix = scratch.path() / "prefix";
  const bool is_from_debian = release.conda.empty();
  Path libraries;
  try {
    if (is_from_debian) {
      unpack_debian_packages(release.debian_packages, prefix);
    } else {
      download(release.conda, Client::conda, prefix, folder_);
    }
    libraries = libraries_in(prefix, version);
  } catch (const Error& error) {
    throw Error("cannot install driver {} {}: {}", version,
                is_from_debian ? "from Debian" : "with conda", error.what());
  }
  std::filesystem::remove_all(destination);  // Only there if someone deleted a library from it.
  std::filesystem::rename(libraries, destination);
  return destination;
}

bool is_driver_version(std::string_view item) {
  return item.find_first_not_of("0123456789.") == std::string_view::npos &&
         item.find_first_not_of('.') != std::string_view::npos;
}

std::vector<DriverRelease> select_driver_releases(std::string_view item,
                                                  std::span<const DriverRelease> known) {
  std::vector<Version> numbers;
  std::ranges::transform(known, std::back_inserter(numbers), number_of);
  std::vector<DriverRelease> selected;
  for (const Version& number : expand_versions(
           item, numbers, {"driver", "a version (590 or 590.48.01) or a range (525..590)"})) {
    selected.push_back(*std::ranges::find(known, number, number_of));
  }
  return selected;
}

std::optional<Path> find_libcuda(const Path& folder) {
  // What NVIDIA's installer extracts has no links yet.
  for (const char* pattern : {"libcuda.so.1", "libcuda.so.*.*"}) {
    if (const std::vector<Path> found = find_paths(folder, pattern); !found.empty()) {
      return found[0];
    }
  }
  return std::nullopt;
}

}  // namespace kerndiff
