#include "harness/toolkit/nvcc_needs.hpp"

#include <algorithm>
#include <array>

namespace kerndiff {

namespace {

struct HeaderPackage {
  std::string_view start;
  std::string_view package;
  bool is_common = true;
};

constexpr auto header_packages =
    std::to_array<HeaderPackage>({{"cublas", "libcublas-dev"},
                                  {"cuda_profiler_api.h", "cuda-profiler-api"},
                                  {"cufft", "libcufft-dev"},
                                  {"curand", "libcurand-dev"},
                                  {"cusolver", "libcusolver-dev"},
                                  {"cusparse", "libcusparse-dev"},
                                  {"npp", "libnpp-dev"},
                                  {"nvjpeg.h", "libnvjpeg-dev"},
                                  {"nvml.h", "cuda-nvml-dev", false},
                                  {"nvrtc.h", "cuda-nvrtc-dev", false},
                                  {"nvtx3/", "cuda-nvtx-dev"}});

}  // namespace

std::vector<std::string> common_header_packages() {
  std::vector<std::string> packages;
  for (const HeaderPackage& one : header_packages) {
    if (one.is_common) {
      packages.emplace_back(one.package);
    }
  }
  return packages;
}

std::optional<std::string> package_with_header(std::string_view header) {
  const auto* found = std::ranges::find_if(header_packages, [&](const HeaderPackage& library) {
    return header.starts_with(library.start);
  });
  return found == header_packages.end() ? std::nullopt : std::optional<std::string>(found->package);
}

Path nvcc_prefix(const Path& prefix) {
  return prefix / "added/nvcc";
}

Path headers_prefix(const Path& prefix, const std::string& package) {
  return prefix / "added" / ("headers-" + package);
}

Path nvcc_in(const Path& prefix) {
  const std::vector<Path> found = find_paths(prefix, "{.,nvidia/cu[0-9][0-9]}/bin/nvcc");
  return found.empty() ? Path() : found[0].lexically_normal();
}

void find_nvcc(Toolkit& toolkit, const Path& prefix) {
  toolkit.nvcc = nvcc_in(nvcc_prefix(prefix));
  toolkit.is_nvcc_apart = !toolkit.nvcc.empty();
  if (!toolkit.is_nvcc_apart) {
    toolkit.nvcc = nvcc_in(prefix);
  }
  toolkit.library_include_folders = find_paths(prefix, "added/headers-*/targets/*/include");
}

}  // namespace kerndiff
