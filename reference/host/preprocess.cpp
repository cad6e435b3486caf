#include "reference/host/preprocess.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

bool is_toolkit_name(const std::string& header) {
  static const RE2 of_toolkit(
      R"(^(cu(da|b/|blas|dnn|dss|fft|file|pti|rand|solver|sparse|tensor|Complex)|nv|npp|nccl|)"
      R"(thrust/|crt/|cooperative_groups/|mma\.h|sm_\d+_|channel_descriptor|device_launch_|)"
      R"(host_(config|defines)\.h|(builtin|common|device|device_atomic|driver|library|math|)"
      R"(surface|texture|texture_fetch|vector)_(types|functions)\.h))");
  return RE2::PartialMatch(header, of_toolkit) && header.find("..") == std::string::npos;
}

/// The name that a file is included by, if it lies in an installed toolkit, or else "".
std::string name_in_toolkit(const Path& file) {
  for (Path folder = file.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    std::string name = file.lexically_relative(folder);
    std::error_code absent;
    if (is_toolkit_name(name) && (std::filesystem::exists(folder / "crt/host_config.h", absent) ||
                                  std::filesystem::exists(folder / "cuda/std/version", absent))) {
      return name;
    }
  }
  return "";
}

/// The headers of NVIDIA's that a compiler with -H opened or missed, without those they include.
std::vector<std::string> toolkit_headers_in(const std::string& messages) {
  static const RE2 opened(R"((?m)^(\.+) (.*)$)", RE2::Latin1);
  static const RE2 missed(R"(fatal error: '?(\w[\w./-]*)(?:: No such file|' file not found))",
                          RE2::Latin1);
  std::vector<std::string> headers;
  std::size_t outer_depth = std::string::npos;
  re2::StringPiece rest(messages);
  for (std::string dots, file; RE2::FindAndConsume(&rest, opened, &dots, &file);) {
    if (dots.size() <= outer_depth) {
      headers.push_back(name_in_toolkit(file));
      outer_depth = headers.back().empty() ? std::string::npos : dots.size();
    }
  }
  std::erase(headers, "");
  if (std::string name; RE2::PartialMatch(messages, missed, &name) && is_toolkit_name(name)) {
    headers.push_back(name);
  }
  return headers;
}

/// False if each of them was there already.
bool add_stand_ins(const Path& folder, const std::vector<std::string>& names) {
  bool has_added = false;
  for (const std::string& name : names) {
    if (!std::filesystem::exists(folder / name)) {
      // One header has all that the shim knows of CUB.
      write_file(folder / name, name.starts_with("cub/") ? "#include <cub/cub.cuh>\n" : "");
      has_added = true;
    }
  }
  return has_added;
}

}  // namespace

Preprocessed preprocess(const Unit& unit, const Path& scratch_folder, const RunCompiler& run) {
  const Path input = scratch_folder / "unit.cpp";
  const Path output = scratch_folder / "preprocessed.ii";
  const Path stand_ins = scratch_folder / "empty";
  write_file(input, unit.text);
  std::vector<std::string> arguments = unit.search_flags;
  if (unit.is_for_nvcc) {
    arguments.insert(arguments.begin(), {"-H", "-I", stand_ins});
  }
  arguments.insert(arguments.end(), {"-E", input, "-o", output});
  Outcome outcome = run(arguments);
  while (unit.is_for_nvcc && add_stand_ins(stand_ins, toolkit_headers_in(outcome.err))) {
    outcome = run(arguments);
  }
  if (!outcome.ending.succeeded()) {
    return {std::move(outcome)};
  }
  // The text is a key of the cache, so it must not name the scratch folder.
  std::string text = read_file(output);
  text.replace(0, std::min(text.find(unit_marker), text.size()), "# 1 ");
  return {std::move(outcome), replaced(std::move(text), stand_ins.native(), "<empty>")};
}

}  // namespace kerndiff
