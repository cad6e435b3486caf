#include "harness/capture/jit/units.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

Path full_path(const Path& path) {
  const Path full = std::filesystem::absolute(path.empty() ? "." : path).lexically_normal();
  return full.has_filename() ? full : full.parent_path();
}

bool lies_in(const Path& file, const Path& folder) {
  return file.native().starts_with((folder / "").native());
}

/// Wheels spread a toolkit's headers over several folders, and Numba carries copies of some. A
/// project's own copy of CCCL has a folder for each library, and so does not count.
bool is_toolkit_folder(const Path& folder) {
  const auto has = [&](const char* name) {
    std::error_code unreadable;
    return std::filesystem::exists(folder / name, unreadable);
  };
  return has("cuda_runtime.h") || has("cuda_fp16.hpp") || has("crt/host_defines.h") ||
         (has("cuda/std") && has("cub/cub.cuh"));
}

/// The headers on disk that another release's NVRTC does not bring.
std::set<Path> own_headers(const std::vector<std::string>& opened,
                           const std::vector<Path>& folders) {
  std::vector<Path> foreign = {"/proc", "/sys"};
  std::ranges::copy_if(folders, std::back_inserter(foreign), is_toolkit_folder);
  std::set<Path> headers;
  for (const std::string& name : opened) {
    const Path path = full_path(name);
    const bool is_foreign =
        std::ranges::any_of(foreign, [&](const Path& folder) { return lies_in(path, folder); });
    // A whole toolkit has cuRAND's device functions among its headers, and NVRTC's wheels do not.
    if ((!is_foreign || path.filename().native().starts_with("curand")) &&
        std::filesystem::is_regular_file(path)) {
      headers.insert(path);
    }
  }
  return headers;
}

void add_pre_include(Unit& unit, const std::string& name) {
  std::vector<std::string> candidates = {name, full_path(name)};
  for (const Path& folder : unit.include_folders) {
    candidates.push_back(full_path(folder / name));
  }
  const auto found =
      std::ranges::find_first_of(candidates, unit.headers, {}, {}, &RecordedFile::path);
  if (found != candidates.end()) {
    unit.pre_includes.push_back(*found);
  } else {
    unit.options.push_back("--pre-include=" + Path(name).filename().string());
  }
}

/// A program may give any name, or none, and a case tells a language by the extension.
std::string source_name(const std::string& given, std::string_view extension) {
  static const RE2 unusual(R"([^\w.+-]+)");
  std::string stem = Path(given).stem();
  RE2::GlobalReplace(&stem, unusual, "_");
  constexpr std::size_t longest = 64;
  return (stem.empty() || stem[0] == '.' ? "module" : stem.substr(0, longest)).append(extension);
}

bool is_bitcode(std::string_view module) {
  return module.starts_with("BC\xc0\xde") || module.starts_with("\xde\xc0\x17\x0b");
}

/// Bitcode is not looked into. NVIDIA's guide has programs add libdevice lazily, and few add
/// anything else so.
bool is_libdevice(const IrModule& module) {
  return is_bitcode(module.text) &&
         (module.is_lazy || module.name.find("libdevice") != std::string::npos);
}

/// A generator states the version of debug information that its own libNVVM has, and older releases
/// refuse that even in a module without any.
std::string without_debug_version(std::string ir) {
  static const RE2 named_node(R"((?m)^!nvvmir\.version *= *!\{ *(!\d+) *\})");
  std::string node;
  if (ir.find("!DICompileUnit") == std::string::npos && RE2::PartialMatch(ir, named_node, &node)) {
    RE2::Replace(&ir, RE2("(?m)^(" + node + R"( *= *!\{ *i32 \d+, *i32 \d+), *i32 \d+, *i32 \d+)"),
                 R"(\1)");
  }
  return ir;
}

/// The lines that do what the option does, or "" if it is about no macro.
std::string macro_lines(const std::string& option) {
  static const RE2 macro(R"((?:-([DU])|--(d|u)(?:n?d)?efine-macro[= ])(\w+)([^=]*)(=.*)?)");
  std::string letter;
  std::string word;
  std::string name;
  std::string parameters;
  std::string value;
  if (!RE2::FullMatch(option, macro, &letter, &word, &name, &parameters, &value)) {
    return "";
  }
  return letter == "U" || word == "u" ? fmt::format("#undef {}\n", name)
                                      : fmt::format("#define {}{} {}\n", name, parameters,
                                                    value.empty() ? "1" : value.substr(1));
}

std::string macro_lines(const Unit& unit) {
  std::string lines;
  for (const std::string& option : unit.options) {
    lines += macro_lines(option);
  }
  return lines;
}

}  // namespace

Unit unit_of(const NvrtcProgram& program, const SortedOptions& options,
             const std::vector<std::string>& opened) {
  Unit unit = {.source = {source_name(program.source.path, ".cu"), program.source.text},
               .headers = program.headers,
               .options = options.kept,
               .name_expressions = program.name_expressions};
  std::vector<Path> folders;
  std::ranges::transform(options.include_folders, std::back_inserter(folders), full_path);
  const std::set<Path> on_disk = own_headers(opened, folders);
  for (const Path& header : on_disk) {
    unit.headers.push_back({header, read_file(header)});
  }
  if (!on_disk.empty()) {
    // NVRTC looks for headers beside the file that the program's name stands for.
    unit.source.path = full_path(Path(program.source.path).parent_path()) / unit.source.path;
    std::ranges::copy_if(
        folders, std::back_inserter(unit.include_folders), [&](const Path& folder) {
          return !is_toolkit_folder(folder) || std::ranges::any_of(on_disk, [&](const Path& file) {
            return lies_in(file, folder);
          });
        });
  }
  for (const std::string& name : options.pre_includes) {
    add_pre_include(unit, name);
  }
  return unit;
}

std::optional<std::vector<Unit>> units_of(const std::vector<IrModule>& modules,
                                          const SortedOptions& options) {
  std::vector<Unit> units;
  for (const IrModule& module : modules) {
    if (is_libdevice(module)) {
      continue;
    }
    if (is_bitcode(module.text)) {
      return std::nullopt;
    }
    // A program may count the closing null in a module's size.
    const std::string text = module.text.substr(0, module.text.find('\0'));
    units.push_back({.language = Language::nvvm_ir,
                     .source = {source_name(module.name, ".ll"), without_debug_version(text)},
                     .options = options.kept});
  }
  return units;
}

bool may_have_kernel(const Unit& unit) {
  static const RE2 mark(R"(__global__|!"kernel"|\bptx_kernel\b|\.entry\s)");
  const auto has_mark = [](const RecordedFile& file) { return RE2::PartialMatch(file.text, mark); };
  return has_mark(unit.source) || std::ranges::any_of(unit.headers, has_mark);
}

void keep_macros_apart(std::vector<Unit>& units) {
  if (std::ranges::all_of(
          units, [&](const Unit& unit) { return macro_lines(unit) == macro_lines(units[0]); })) {
    return;
  }
  for (Unit& unit : units) {
    if (const std::string lines = macro_lines(unit);
        !lines.empty() && unit.compiler == CudaCompiler::nvrtc) {
      unit.source.text.insert(0, lines + "#line 1\n");
      std::erase_if(unit.options, [](const std::string& one) { return !macro_lines(one).empty(); });
    }
  }
}

}  // namespace kerndiff::capture
