#include "harness/capture/nvcc/closed_libraries.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <array>
#include <set>

#include "harness/capture/format/variables.hpp"
#include "harness/support/error.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

struct ClosedLibrary {
  std::string_view title;
  /// How the names of its headers and of its functions start.
  std::string_view prefix;
  /// As -l takes them.
  std::string_view names;
  /// The number in its soname under CUDA 12, and whether it rises with each major release.
  int number = 0;
  bool rises = true;
};

constexpr auto closed_libraries = std::to_array<ClosedLibrary>(
    {{"cuBLAS", "cublas", "cublas cublasLt", 12},
     {"cuFFT", "cufft", "cufft", 11},
     {"cuRAND", "curand", "curand", 10, false},
     {"cuSOLVER", "cusolver", "cusolver", 11},
     {"cuSPARSE", "cusparse", "cusparse", 12, false},
     {"NPP", "npp", "nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps", 12},
     {"nvJPEG", "nvjpeg", "nvjpeg", 12},
     {"NVML", "nvml", "nvidia-ml", 1, false}});

/// What closed_library.c includes to learn of the library's functions.
std::string function_list(const ClosedLibrary& library, std::span<const Path> headers) {
  const RE2 call(fmt::format(R"(\b({}[is]?[A-Z]\w*)\s*\()", library.prefix), RE2::Latin1);
  std::set<std::string> names;
  for (const Path& header : headers) {
    const std::string text = read_file(header);
    re2::StringPiece rest(text);
    for (std::string name; RE2::FindAndConsume(&rest, call, &name);) {
      names.insert(name);
    }
  }
  std::string list;
  for (const std::string& name : names) {
    list += fmt::format("\"forward {}\\n\"\n", name);
  }
  return list;
}

void build_closed_library(const ClosedLibrary& library, const Path& file, int major,
                          std::span<const Path> headers, const std::string& host_compiler) {
  std::string sonames;
  for (const std::string_view name : split(library.names, ' ')) {
    sonames +=
        fmt::format("\"lib{}.so.{}\",", name, library.number + (library.rises ? major - 12 : 0));
  }
  const Path source = installed_path("share/kerndiff/closed_library.c");
  std::string inputs = read_file(source);
  for (const Path& header : headers) {
    inputs += header.native();
  }
  const Path stamp = Path(file).replace_extension("digest");
  if (std::filesystem::exists(file) && std::filesystem::exists(stamp) &&
      read_file(stamp) == digest(inputs)) {
    return;
  }
  const ScratchFolder scratch(file.parent_path());
  write_file(scratch.path() / "functions.inc", function_list(library, headers));
  const Outcome outcome = run_program(
      {{host_compiler, "-shared", "-fPIC", "-I.", fmt::format("-DTITLE=\"{}\"", library.title),
        "-DSONAMES=" + sonames, fmt::format("-DDRIVER_VARIABLE=\"{}\"", variable::driver), "-x",
        "c", source, "-ldl", "-o", "library"},
       {},
       scratch.path()});
  if (!outcome.ending.succeeded()) {
    throw Error("cannot build the stand-in for {}: {} {}: {}", library.title, host_compiler,
                describe(outcome.ending), shortened(trim(outcome.err), 300));
  }
  std::filesystem::rename(scratch.path() / "library", file);
  write_file(stamp, digest(inputs));
}

}  // namespace

void add_closed_libraries(FolderLayout& layout, const Path& folder, const Version& release,
                          std::span<const Path> header_folders, const std::string& host_compiler) {
  for (const ClosedLibrary& library : closed_libraries) {
    std::vector<Path> headers;
    for (const Path& place : header_folders) {
      for (const Path& header : find_paths(place, fmt::format("{}*.h", library.prefix))) {
        headers.push_back(header);
      }
    }
    const Path file = folder / fmt::format("closed/{}.so", library.prefix);
    build_closed_library(library, file, release.parts.at(0), headers, host_compiler);
    for (const std::string_view name : split(library.names, ' ')) {
      layout.link(fmt::format("lib64/lib{}.so", name), file);
      layout.file(fmt::format("lib64/lib{}_static.a", name), linker_script_for(file));
    }
  }
}

}  // namespace kerndiff::capture
