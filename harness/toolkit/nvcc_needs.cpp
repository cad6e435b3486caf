#include "harness/toolkit/nvcc_needs.hpp"

#include <algorithm>
#include <array>

namespace kerndiff {

std::optional<std::string> package_with_header(std::string_view header) {
  struct Library {
    std::string_view start;
    std::string_view package;
  };
  constexpr auto libraries = std::to_array<Library>({{"cublas", "libcublas-dev"},
                                                     {"cuda_profiler_api.h", "cuda-profiler-api"},
                                                     {"cufft", "libcufft-dev"},
                                                     {"curand", "libcurand-dev"},
                                                     {"cusolver", "libcusolver-dev"},
                                                     {"cusparse", "libcusparse-dev"},
                                                     {"npp", "libnpp-dev"},
                                                     {"nvjpeg.h", "libnvjpeg-dev"},
                                                     {"nvml.h", "cuda-nvml-dev"},
                                                     {"nvrtc.h", "cuda-nvrtc-dev"},
                                                     {"nvtx3/", "cuda-nvtx-dev"}});
  const auto* found = std::ranges::find_if(
      libraries, [&](const Library& library) { return header.starts_with(library.start); });
  return found == libraries.end() ? std::nullopt : std::optional<std::string>(found->package);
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
