#include "harness/capture/nvcc/stand_in.hpp"

#include <fmt/core.h>

#include "harness/capture/nvcc/closed_libraries.hpp"
#include "harness/capture/nvcc/layout.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

/// For a toolkit that lacks the package with this header, which many programs include.
constexpr const char* profiler_header = R"(#pragma once
#include "driver_types.h"
#ifdef __cplusplus
extern "C" {
#endif
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);
#ifdef __cplusplus
}
#endif
)";

/// nvcc reads the profile beside the path that it was called by. CMake reads these settings too.
std::string profile_for(const Path& folder, const Toolkit& toolkit) {
  return fmt::format(R"(TOP = {}
CICC_PATH = $(TOP)/nvvm/bin
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(CICC_PATH):$(TOP)/bin:
INCLUDES += "-I$(TOP)/include" $(_SPACE_)
{}
LIBRARIES =+ $(_SPACE_) "-L$(TOP)/lib64"
)",
                     folder.string(),
                     toolkit.version.parts.at(0) < 13
                         ? ""
                         : R"(SYSTEM_INCLUDES += "-isystem" "$(TOP)/include/cccl" $(_SPACE_))");
}

/// A script and no link, so that a build which resolves links still finds the stand-in's folder.
std::string script_for(const std::vector<std::string>& arguments) {
  std::string text = fmt::format(
      "#!/bin/sh\nexport KERNDIFF_CACHE={}\nexec {}", shell_word(cache_folder().string()),
      shell_word(installed_path("libexec/kerndiff/kerndiff-nvcc").string()));
  for (const std::string& argument : arguments) {
    text += ' ' + shell_word(argument);
  }
  return text + " \"$@\"\n";
}

void add_programs(FolderLayout& layout, const Path& folder, const Toolkit& toolkit,
                  const std::string& host_compiler) {
  const Path nvcc = std::filesystem::canonical(toolkit.nvcc);
  const Path programs = nvcc.parent_path();
  const Path nvvm = programs.parent_path() / "nvvm";
  if (!std::filesystem::exists(nvvm / "bin/cicc")) {
    throw Error("toolkit {}: there is no nvvm/bin/cicc for {}", toolkit.version.text(),
                nvcc.string())
        .with_remedy("capture with a release from `kerndiff toolkits install`");
  }
  layout.script("bin/nvcc", script_for({"nvcc", nvcc, folder, host_compiler}));
  layout.file("bin/nvcc.profile", profile_for(folder, toolkit));
  layout.script("nvvm/bin/cicc", script_for({"cicc", nvvm / "bin/cicc"}));
  for (const char* name : {"ptxas", "fatbinary", "nvlink"}) {
    layout.script(Path("bin") / name, script_for({name, programs / name}));
  }
  for (const Path& other : find_paths(programs,
                                      "{__nvcc_device_query,bin2c,crt,cu++filt,cudafe++,cuobjdump,"
                                      "nvdisasm,nvprune,tileiras}")) {
    layout.link("bin" / other.filename(), other);
  }
  layout.link("nvvm/libdevice", nvvm / "libdevice");
}

/// The packages of one release may each have a folder of headers.
std::vector<Path> header_folders(const Toolkit& toolkit) {
  std::vector<Path> folders = toolkit.include_folders;
  std::erase_if(folders, [](const Path& folder) { return folder.filename() == "cccl"; });
  for (const Path& part : {toolkit.nvrtc, toolkit.nvjitlink, toolkit.nvvm,
                           toolkit.is_nvcc_apart ? toolkit.nvcc : Path()}) {
    const Path prefix = part.parent_path().parent_path();
    if (!prefix.empty() && toolkit.origin != Origin::system) {
      for (const Path& folder : find_paths(prefix, "{targets/*/,}include")) {
        folders.push_back(folder);
      }
    }
  }
  folders.insert(folders.end(), toolkit.library_include_folders.begin(),
                 toolkit.library_include_folders.end());
  return folders;
}

void add_headers(FolderLayout& layout, std::span<const Path> folders) {
  for (const Path& folder : folders) {
    for (const Path& header : find_paths(folder, "*")) {
      layout.link("include" / header.filename(), header);
      if (header.filename() == "nvvm.h") {
        layout.link("nvvm/include/nvvm.h", header);
      }
    }
  }
  layout.file("include/cuda_profiler_api.h", profiler_header);
}

void link_libraries(FolderLayout& layout, const Path& folder, const Toolkit& toolkit) {
  const int major = toolkit.version.parts.at(0);
  const auto link_both_names = [&](const std::string& place, int number, const Path& target) {
    layout.link(place, target);
    layout.link(fmt::format("{}.{}", place, number), target);
  };
  const Path own = installed_path("lib/kerndiff");
  link_both_names("lib64/libcuda.so", 1, own / "libkerndiff-recorder.so");
  layout.link("lib64/stubs/libcuda.so", "../libcuda.so");
  layout.link("lib64/libcudart.so.12", own / "libkerndiff-runtime-12.so");
  layout.link("lib64/libcudart.so.13", own / "libkerndiff-runtime.so");
  layout.link("lib64/libcudart.so", major < 13 ? "libcudart.so.12" : "libcudart.so.13");
  layout.file("lib64/libcudart_static.a", linker_script_for(folder / "lib64/libcudart.so"));
  link_both_names("lib64/libnvrtc.so", major, toolkit.nvrtc);
  layout.link("lib64" / toolkit.builtins().filename(), toolkit.builtins());
  link_both_names("lib64/libnvJitLink.so", major, toolkit.nvjitlink);
  link_both_names("nvvm/lib64/libnvvm.so", 4, toolkit.nvvm);
  for (const Path& found : find_paths(toolkit.nvrtc.parent_path(),
                                      "{.,../../cuda_runtime/lib}/{libcudadevrt.a,cmake}")) {
    layout.link("lib64" / found.filename(), found.lexically_normal());
  }
  if (toolkit.is_nvcc_apart) {
    for (const Path& found :
         find_paths(toolkit.nvcc.parent_path().parent_path(), "targets/*/lib/libcudadevrt.a")) {
      layout.link("lib64/libcudadevrt.a", found);
    }
  }
  for (const char* name : {"libcudadevrt.a", "libculibos.a", "libnvToolsExt.a"}) {
    layout.file(Path("lib64") / name, empty_archive);
  }
  layout.link("lib", "lib64");
}

std::vector<std::string> environment_for(const Path& folder, const Toolkit& toolkit) {
  std::vector<std::string> settings{"KERNDIFF_CACHE=" + cache_folder().string()};
  const auto put_first = [&](const char* name, const char* subfolder) {
    const std::optional<std::string> rest = environment(name);
    settings.push_back(
        fmt::format("{}={}{}", name, (folder / subfolder).string(), rest ? ':' + *rest : ""));
  };
  put_first("LD_LIBRARY_PATH", "lib64");
  put_first("LD_RUN_PATH", "lib64");
  // CMake leaves a folder on this path out of its link lines, which then fail outside capture.
  put_first("LIBRARY_PATH", "lib64/stubs");
  if (toolkit.nvcc.empty()) {
    return settings;
  }
  put_first("PATH", "bin");
  put_first("CMAKE_PREFIX_PATH", "");  // CMake searches the system before a find_file's PATHS.
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDA_DIR", "CUDA_INSTALL_PATH",
                           "CUDA_BIN_PATH", "CUDAToolkit_ROOT", "CUDA_TOOLKIT_ROOT_DIR"}) {
    settings.push_back(fmt::format("{}={}", name, folder.string()));
  }
  for (const char* name : {"CUDACXX", "NVCC"}) {
    settings.push_back(fmt::format("{}={}", name, (folder / "bin/nvcc").string()));
  }
  return settings;
}

}  // namespace

StandIn prepare_stand_in(const Toolkit& toolkit, const std::string& host_compiler) {
  const Path folder = (cache_folder() / "capture" / toolkit.version.text()).lexically_normal();
  if (const std::size_t at = folder.native().find_first_of(":;\"'`$\\\n");
      at != std::string::npos) {
    throw Error("nvcc and search paths cannot take the '{}' in {}",
                printable(folder.native().substr(at, 1)), printable(folder.native()))
        .with_remedy("set KERNDIFF_CACHE to another folder");
  }
  const Descriptor turn = wait_for_lock(folder / ".lock");
  FolderLayout layout;
  const std::vector<Path> headers = header_folders(toolkit);
  add_headers(layout, headers);
  link_libraries(layout, folder, toolkit);
  if (!toolkit.nvcc.empty()) {
    add_programs(layout, folder, toolkit, host_compiler);
  }
  if (!host_compiler.empty()) {
    add_closed_libraries(layout, folder, toolkit.version, headers, host_compiler);
  }
  layout.apply(folder);
  return {folder, environment_for(folder, toolkit)};
}

}  // namespace kerndiff::capture
