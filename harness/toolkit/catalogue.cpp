#include "harness/toolkit/catalogue.hpp"

#include <algorithm>
#include <set>

#include "harness/support/error.hpp"
#include "harness/support/json_field.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

Version parse_version(std::string_view text, std::string_view item, const Product& product) {
  const std::optional<Version> version = Version::parse(text);
  if (!version) {
    throw Error("unknown {} '{}': give {}", product.noun, item, product.forms);
  }
  return *version;
}

std::vector<Version> expand_range(std::string_view item, std::size_t dots,
                                  std::span<const Version> known, const Product& product) {
  const auto parse_end = [&](std::string_view text) {
    return text.empty() ? Version{} : parse_version(text, item, product);
  };
  const Version low = parse_end(item.substr(0, dots));
  const Version high = parse_end(item.substr(dots + 2));
  const auto is_up_to_high = [&](const Version& version) {
    return version <= high || version.starts_with(high);
  };
  if (!is_up_to_high(low)) {
    throw Error("{} range '{}' runs backwards", product.noun, item)
        .with_remedy(fmt::format("write {}..{}", high.text(), low.text()));
  }
  std::vector<Version> versions;
  std::ranges::copy_if(known, std::back_inserter(versions), [&](const Version& version) {
    return version >= low && is_up_to_high(version);
  });
  return versions;
}

std::vector<Version> newest_patch(const Version& prefix, std::span<const Version> known) {
  std::vector<Version> newest;
  for (const Version& version : known) {
    if (version.starts_with(prefix) && (newest.empty() || version > newest[0])) {
      newest = {version};
    }
  }
  return newest;
}

Packages read_packages(const JsonField& field) {
  const auto list_for = [&](std::string_view client) {
    const auto list = field.find(client);
    return list ? list->texts() : std::vector<std::string>{};
  };
  return {list_for("pip"), list_for("conda")};
}

}  // namespace

std::vector<Release> read_catalogue(const Path& file) {
  const JsonFile catalogue(file, mebibyte);
  std::vector<Release> releases;
  for (const JsonField& row : catalogue.root().at("releases").items()) {
    row.allow_keys({"version", "pip", "conda", "nvcc", "nvvm", "nvjitlink", "libdevice"});
    const auto version = Version::parse(row.at("version").text());
    if (!version || version->parts.size() != 3) {
      row.at("version").fail("must be a full version, such as 12.9.86");
    }
    const auto [wheels, conda_packages] = read_packages(row);
    Release& release = releases.emplace_back(Release{*version, wheels, conda_packages});
    for (const Component component : all_components) {
      if (const auto packages = row.find(name_of(component))) {
        packages->allow_keys({"pip", "conda"});
        release.components[component] = read_packages(*packages);
      }
    }
    if (const auto packages = row.find("nvcc")) {
      packages->allow_keys({"pip", "conda"});
      release.nvcc = read_packages(*packages);
    }
    if (const auto libdevice = row.find("libdevice")) {
      release.libdevice_digest = libdevice->text();
    }
  }
  std::ranges::sort(releases, {}, &Release::version);
  return releases;
}

std::vector<Release> built_in_catalogue() {
  return read_catalogue(installed_path("share/kerndiff/catalogue.json"));
}

std::vector<Version> expand_versions(std::string_view item, std::span<const Version> known,
                                     const Product& product) {
  const std::size_t dots = item.find("..");
  std::vector<Version> versions = dots == std::string_view::npos
                                      ? newest_patch(parse_version(item, item, product), known)
                                      : expand_range(item, dots, known, product);
  if (versions.empty()) {
    throw Error("unknown {} '{}': no release matches it", product.noun, item)
        .with_remedy(fmt::format("`kerndiff {}s list` shows them", product.noun));
  }
  return versions;
}

std::vector<Version> versions_in(std::span<const Release> catalogue) {
  std::vector<Version> versions;
  std::ranges::transform(catalogue, std::back_inserter(versions), &Release::version);
  return versions;
}

std::vector<Release> select_releases(std::string_view set, std::span<const Release> catalogue) {
  std::set<Version> wanted;
  for (const std::string_view item : split(set, ',')) {
    std::ranges::copy(expand_versions(trim(item), versions_in(catalogue)),
                      std::inserter(wanted, wanted.end()));
  }
  std::vector<Release> releases;
  std::ranges::copy_if(catalogue, std::back_inserter(releases),
                       [&](const Release& release) { return wanted.contains(release.version); });
  return releases;
}

}  // namespace kerndiff
