#include "harness/toolkit/install.hpp"

#include <algorithm>

#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// In the order in which they are tried.
constexpr std::array all_clients{Client::pip, Client::conda};

namespace fs = std::filesystem;

using Words = std::vector<std::string>;

void check_and_trim(const Release& release, const Path& prefix) {
  const Toolkit toolkit = toolkit_at(prefix);
  if (toolkit.version != release.version) {
    throw Error("it delivered NVRTC {}", toolkit.version.text());
  }
  if (!fs::exists(toolkit.builtins())) {
    throw Error("it delivered no {}", toolkit.builtins().filename().string());
  }
  // A second build of each library, which doubles the size and is never loaded.
  for (const Path& unused : find_paths(toolkit.nvrtc.parent_path(), "libnvrtc*.alt.so*")) {
    fs::remove(unused);
  }
}

void check_and_trim(const Version& version, Component component, const Path& prefix) {
  Toolkit toolkit{version};
  find_components(toolkit, prefix);
  if (!toolkit.has(component)) {
    throw Error("it delivered no {}",
                toolkit.library(component).empty() ? title_of(component) : libdevice_name);
  }
  // The programs in the same packages are larger than the libraries, and are never run.
  for (const Path& unused : find_paths(prefix, "{.,nvidia/*}/{.,nvvm}/bin")) {
    fs::remove_all(unused);
  }
}

void check_and_trim_nvcc(const Path& prefix) {
  const Path nvcc = nvcc_in(prefix);
  // The first wheel of CUDA 13 has it beside nvcc, where nvcc's own profile does not look.
  if (const Path beside = nvcc.parent_path() / "cicc"; !nvcc.empty() && fs::exists(beside)) {
    const Path usual = nvcc.parent_path().parent_path() / "nvvm/bin";
    fs::create_directories(usual);
    fs::rename(beside, usual / "cicc");
  }
  if (nvcc.empty() || !fs::exists(nvcc.parent_path() / "../nvvm/bin/cicc")) {
    throw Error("it delivered no {}", nvcc.empty() ? "nvcc" : "cicc");
  }
  // cicc has a copy of libNVVM within it, and of the static libraries only nvlink's is used.
  for (const Path& unused :
       find_paths(nvcc.parent_path().parent_path(), "{lib,nvvm/lib64,targets/*/lib/*_static.a}")) {
    fs::remove_all(unused);
  }
}

void check_headers(const Path& prefix) {
  if (find_paths(prefix, "targets/*/include").empty()) {
    throw Error("it delivered no headers");
  }
}

struct Addition {
  Packages packages;
  void (*check)(const Path& prefix);
  Path destination;
};

/// What the toolkit lacks of `needs`, and one of the clients can get.
std::vector<Addition> additions_for(const Toolkit& toolkit, const Release& release,
                                    const NvccNeeds& needs, std::span<const Client> clients) {
  const auto is_offered = [&](const Packages& packages) {
    return std::ranges::any_of(clients, [&](Client one) { return can_offer(one, packages); });
  };
  std::vector<Addition> additions;
  if (!needs.nvcc || toolkit.origin != Origin::cache) {
    return additions;
  }
  if (toolkit.nvcc.empty()) {
    if (!is_offered(release.nvcc)) {
      return additions;
    }
    additions.push_back({release.nvcc, check_and_trim_nvcc, nvcc_prefix(toolkit.root)});
  }
  // The wheels of these libraries have hundreds of mebibytes, and conda has the headers alone.
  const std::vector<int>& parts = release.version.parts;
  // Not every release has every package, and an earlier one's of the same major release serves.
  const std::string kin = fmt::format("cuda-version>={0},<{0}.{1}", parts.at(0), parts.at(1) + 1);
  const auto add_headers = [&](Words packages, const std::string& name) {
    packages.push_back(kin);
    Addition headers{{{}, std::move(packages)}, check_headers, headers_prefix(toolkit.root, name)};
    if (!fs::exists(headers.destination) && is_offered(headers.packages)) {
      additions.push_back(std::move(headers));
    }
  };
  const Words common = common_header_packages();
  if (needs.common_headers) {
    add_headers(common, "common");
  }
  const bool has_common =
      needs.common_headers || fs::exists(headers_prefix(toolkit.root, "common"));
  for (const std::string& package : needs.header_packages) {
    if (!has_common || std::ranges::count(common, package) == 0) {
      add_headers({package}, package);
    }
  }
  return additions;
}

}  // namespace

bool can_add(const Toolkit& toolkit, const Release& release, const NvccNeeds& needs) {
  return !additions_for(toolkit, release, needs, all_clients).empty();
}

std::vector<Component> missing_components(const Toolkit& toolkit, const Release& release) {
  std::vector<Component> missing;
  for (const auto& [component, packages] : release.components) {
    if (!toolkit.has(component)) {
      missing.push_back(component);
    }
  }
  return missing;
}

std::optional<Toolkit> ToolkitCache::find(const Version& version) const {
  const Path root = folder_.path() / version.text();
  const std::vector<Path> libraries = find_nvrtc(root);
  if (libraries.empty()) {
    return std::nullopt;
  }
  return make_toolkit(version, Origin::cache, root, libraries[0]);
}

std::vector<Toolkit> ToolkitCache::list() const {
  std::vector<Toolkit> toolkits;
  for (const Path& root : find_paths(folder_.path(), "*.*.*")) {
    const std::optional<Version> version = Version::parse(root.filename().string());
    if (std::optional<Toolkit> toolkit = version ? find(*version) : std::nullopt) {
      toolkits.push_back(std::move(*toolkit));
    }
  }
  std::ranges::sort(toolkits, {}, &Toolkit::version);
  return toolkits;
}

void ToolkitCache::fetch(const Version& version, const Packages& packages,
                         std::span<const Client> clients,
                         const std::function<void(const Path& prefix)>& check,
                         const Path& destination) const {
  std::string complaints;
  for (const Client client : clients) {
    const ScratchFolder scratch(folder_.staging(version.text()));
    const Path prefix = scratch.path() / "prefix";
    try {
      download(packages, client, prefix, folder_);
      check(prefix);
    } catch (const Error& error) {
      complaints += fmt::format("\n  with {}: {}", name_of(client), error.what());
      continue;
    }
    fs::remove_all(destination);  // Only there if someone deleted a library from it.
    fs::create_directories(destination.parent_path());
    fs::rename(prefix, destination);
    return;
  }
  const bool is_whole = destination.parent_path() == folder_.path();
  throw Error("cannot install {}toolkit {}{}",
              is_whole ? "" : destination.filename().string() + " for ", version.text(),
              complaints);
}

Toolkit ToolkitCache::install(const Release& release, std::optional<Client> client,
                              const NvccNeeds& needs) const {
  const Version& version = release.version;
  const Descriptor held = folder_.lock(version.text());
  const Path root = folder_.path() / version.text();
  const auto clients =
      client ? std::vector{*client} : std::vector(all_clients.begin(), all_clients.end());
  if (!find(version)) {
    const auto check = [&](const Path& prefix) { check_and_trim(release, prefix); };
    fetch(version, {release.wheels, release.conda_packages}, clients, check, root);
  }
  for (const Component component : missing_components(find(version).value(), release)) {
    const Packages& packages = release.components.at(component);
    if (std::ranges::any_of(clients, [&](Client one) { return can_offer(one, packages); })) {
      const auto check = [&](const Path& prefix) { check_and_trim(version, component, prefix); };
      fetch(version, packages, clients, check, added_prefix(root, component));
    }
  }
  for (const Addition& addition : additions_for(find(version).value(), release, needs, clients)) {
    fetch(version, addition.packages, clients, addition.check, addition.destination);
  }
  return find(version).value();
}

}  // namespace kerndiff
