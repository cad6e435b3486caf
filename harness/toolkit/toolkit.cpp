#include "harness/toolkit/toolkit.hpp"

#include <set>

#include "harness/support/error.hpp"
#include "harness/toolkit/nvcc_needs.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t library_size_limit = 1024 * mebibyte;

/// The first match. A dangling link is none.
Path find_file(const Path& folder, std::string_view pattern) {
  for (const Path& path : find_paths(folder, pattern)) {
    if (fs::is_regular_file(path)) {
      return path.lexically_normal();
    }
  }
  return {};
}

/// Where the installation that holds this library starts.
Path prefix_of(const Path& library) {
  Path folder = library.parent_path();
  const Path above = folder.parent_path();
  if (folder.string().ends_with("-linux-gnu")) {
    return above.parent_path();
  }
  if (folder.filename() != "lib" && folder.filename() != "lib64") {
    return folder;
  }
  const Path group = above.parent_path();
  return group.filename() == "nvidia" || group.filename() == "targets" ? group.parent_path()
                                                                       : above;
}

}  // namespace

bool Toolkit::has(Component component) const {
  return !library(component).empty() && (component != Component::nvvm || !libdevice.empty());
}

std::vector<Path> Toolkit::libdevice_folders() const {
  const Path folder = nvvm.parent_path();
  const Path above = folder.parent_path();
  if (folder.string().ends_with("/nvvm/lib64")) {
    return {above / "libdevice"};
  }
  if (folder.string().ends_with("-linux-gnu")) {
    return {above / "nvidia-cuda-toolkit/libdevice", above / "cuda/nvvm/libdevice"};
  }
  return {above / "nvvm/libdevice", folder};
}

Path added_prefix(const Path& prefix, Component component) {
  return prefix / "added" / name_of(component);
}

void find_components(Toolkit& toolkit, const Path& prefix) {
  // One folder of wheels may hold two major releases, each in a layout of its own.
  const int major = toolkit.version.parts.at(0);
  const std::string folders = fmt::format(
      "{{nvvm/lib64,lib,lib64,lib/*-linux-gnu,targets/*/lib,.,nvidia/{}}}",
      major < 13 ? "{cuda_nvcc/nvvm/lib64,nvjitlink/lib}" : fmt::format("cu{}/lib", major));
  if (toolkit.nvvm.empty()) {
    toolkit.nvvm = find_file(prefix, folders + "/libnvvm.so{.4,}");
  }
  if (!toolkit.nvvm.empty()) {
    for (const Path& folder : toolkit.libdevice_folders()) {
      if (toolkit.libdevice.empty()) {
        toolkit.libdevice = find_file(folder, libdevice_name);
      }
    }
  }
  if (toolkit.nvjitlink.empty()) {
    toolkit.nvjitlink = find_file(prefix, fmt::format("{}/libnvJitLink.so.{}", folders, major));
  }
}

Path Toolkit::builtins() const {
  return nvrtc.parent_path() /
         fmt::format("libnvrtc-builtins.so.{}.{}", version.parts.at(0), version.parts.at(1));
}

std::vector<Path> find_nvrtc(const Path& root) {
  std::error_code absent;
  if (fs::is_regular_file(root, absent)) {
    return {fs::canonical(root)};
  }
  std::set<Path> libraries;
  for (const Path& found : find_paths(
           root,
           "{.,lib,lib64,lib/*-linux-gnu,targets/*/lib,{.,nvidia}/{cuda_nvrtc,cu[0-9][0-9]}/lib}"
           "/libnvrtc.so.*")) {
    if (Path library = fs::canonical(found, absent); !absent) {
      libraries.insert(std::move(library));
    }
  }
  return {libraries.begin(), libraries.end()};
}

std::optional<Version> read_version(const Path& library) {
  // "Cuda compilation tools, release 12.9, V12.9.86". Some copies of it are only a format string.
  constexpr std::string_view banner = "Cuda compilation tools, release ";
  const std::string bytes = read_file(library, library_size_limit);
  for (std::size_t at = bytes.find(banner); at != std::string::npos;
       at = bytes.find(banner, at + 1)) {
    std::string_view rest = std::string_view(bytes).substr(at + banner.size(), 32);
    rest = rest.substr(0, rest.find_first_not_of("0123456789., V"));
    const auto version = Version::parse(rest.substr(rest.find('V') + 1));
    if (version && version->parts.size() == 3) {
      return version;
    }
  }
  return std::nullopt;
}

Toolkit make_toolkit(const Version& version, Origin origin, const Path& root, const Path& nvrtc) {
  Toolkit toolkit{version, origin, root, nvrtc};
  // Headers stand beside the library's folder; in sibling packages, for the wheels up to CUDA 12;
  // or one level up, for Debian. From CUDA 13 the C++ library has a folder of its own.
  const Path prefix = nvrtc.parent_path().parent_path();
  const bool is_multiarch = nvrtc.parent_path().string().ends_with("-linux-gnu");
  const std::vector<Path> headers = find_paths(is_multiarch ? prefix.parent_path() : prefix,
                                               "{.,../cuda_runtime}/include/cuda_fp16.h");
  if (!headers.empty()) {
    const Path folder = fs::canonical(headers[0].parent_path());
    toolkit.include_folders = {folder};
    for (const Path& more : find_paths(folder, "{cccl,../../cuda_{cccl,nvcc}/include}")) {
      toolkit.include_folders.push_back(fs::canonical(more));
    }
  }
  for (const Component component : all_components) {
    find_components(toolkit, added_prefix(prefix_of(nvrtc), component));
  }
  find_components(toolkit, prefix_of(nvrtc));
  find_nvcc(toolkit, prefix_of(nvrtc));
  return toolkit;
}

Toolkit toolkit_at(const Path& root) {
  if (!fs::exists(root)) {
    throw Error("toolkit {}: there is no such file or folder", root.string());
  }
  const std::vector<Path> libraries = find_nvrtc(root);
  if (libraries.empty()) {
    throw Error("toolkit {}: there is no libnvrtc.so.* in it, nor in its lib or lib64",
                root.string());
  }
  if (libraries.size() > 1) {
    throw Error("toolkit {}: it holds both {} and {}", root.string(), libraries[0].string(),
                libraries[1].string())
        .with_remedy("give the path of one");
  }
  const std::optional<Version> version = read_version(libraries[0]);
  if (!version) {
    throw Error("toolkit {}: {} names no CUDA release, so it is damaged or is not NVRTC",
                root.string(), libraries[0].string());
  }
  return make_toolkit(*version, Origin::path, root, libraries[0]);
}

}  // namespace kerndiff
