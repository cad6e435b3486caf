#include "harness/jit/options.hpp"
#include "harness/jit/fast_math.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace kerndiff {
namespace {

/// The libraries refuse an option that is given twice.
void replace(Options& options, const std::string& spellings, const std::string& option) {
  const RE2 pattern(spellings);
  std::erase_if(options, [&](const std::string& own) { return RE2::FullMatch(own, pattern); });
  options.push_back(option);
}

bool has_option(const Options& options, const std::string& spellings) {
  const RE2 pattern(spellings);
  return std::ranges::any_of(options,
                             [&](const std::string& own) { return RE2::FullMatch(own, pattern); });
}

void append(Options& options, const Options& more) {
  options.insert(options.end(), more.begin(), more.end());
}

bool is_precise(Build build) {
  return build == Build::precise || build == Build::debug;
}

bool forbids_contraction(Build build) {
  return build == Build::uncontracted || is_precise(build);
}

Options kept_for(Build build, Options options) {
  if (is_precise(build)) {
    std::erase_if(options, is_fast_math_option);
  }
  return options;
}

Options own_options(const Order& order, Language language) {
  return order.test_case.source().language == language
             ? kept_for(order.build, order.test_case.program.options)
             : Options{};
}

std::string virtual_arch(const Target& target) {
  return "compute" + target.arch.substr(2);
}

/// On the lto route it is the linker that generates code, and it does not learn of the compiler's
/// options by itself.
Options code_generation_options(const Options& compiler_options) {
  struct Setting {
    const char* spellings;
    const char* option;
  };
  constexpr auto switches = std::to_array<Setting>({{"fmad|fma", "-fma"},
                                                    {"ftz", "-ftz"},
                                                    {"prec-div", "-prec-div"},
                                                    {"prec-sqrt", "-prec-sqrt"}});
  constexpr auto flags = std::to_array<Setting>(
      {{"-G|-g|--device-debug", "-g"}, {"-lineinfo|--?generate-line-info", "-lineinfo"}});
  Options options;
  if (fast_math_in(compiler_options).uses_intrinsics) {
    options = {"-ftz=1", "-prec-div=0", "-prec-sqrt=0"};
  }
  for (const auto& [spellings, option] : switches) {
    if (const std::optional<bool> value = switch_in(compiler_options, spellings)) {
      replace(options, fmt::format("{}=.*", option), fmt::format("{}={:d}", option, *value));
    }
  }
  for (const auto& [spellings, option] : flags) {
    if (has_option(compiler_options, spellings)) {
      options.emplace_back(option);
    }
  }
  return options;
}

}  // namespace

Options common_nvrtc_options(const Toolkit& toolkit) {
  Options options;
  for (const Path& folder : toolkit.include_folders) {
    options.push_back("--include-path=" + folder.string());
  }
  // From 12.9 NVRTC has a cache, and loads the driver for it. Earlier releases reject the option.
  if (toolkit.version >= Version{{12, 9}}) {
    options.emplace_back("--no-cache");
  }
  return options;
}

Options cuda_options(const Order& order, Form output) {
  Options options = own_options(order, Language::cuda);
  if (forbids_contraction(order.build)) {
    replace(options, "--?fmad.*", "--fmad=false");
  }
  if (order.build == Build::debug) {
    replace(options, "-G|--device-debug|--?dopt.*", "-G");
  } else if (order.build == Build::with_lines) {
    replace(options, "-lineinfo|--generate-line-info", "-lineinfo");
  }
  if (output == Form::lto_ir && !order.test_case.program.uses_nvcc()) {
    replace(options, "-dlto|--dlink-time-opt", "-dlto");
  }
  if (output == Form::lto_ir || !order.test_case.program.has_one_source()) {
    replace(options, "-dc|-dw|--device-[cw]|-rdc.*|--relocatable-device-code.*", "-rdc=true");
  }
  return options;
}

Options nvrtc_options(const Order& order, const Source& source, Form output) {
  Options options = cuda_options(order, output);
  // For a virtual arch NVRTC stops at PTX; for a real one it also runs its ptxas.
  options.push_back("--gpu-architecture=" +
                    (output == Form::cubin ? order.target.arch : virtual_arch(order.target)));
  for (const Path& folder : order.test_case.program.include_folders) {
    options.push_back("--include-path=" + order.short_name(folder));
  }
  options.push_back("--include-path=" + order.short_name(source.path.parent_path()));
  append(options, common_nvrtc_options(order.toolkit));
  return options;
}

Options nvvm_options(const Order& order, Form output) {
  Options options = own_options(order, Language::nvvm_ir);
  if (forbids_contraction(order.build)) {
    replace(options, "-fma=.*", "-fma=0");
  }
  if (order.build == Build::debug) {
    replace(options, "-opt=.*", "-opt=0");
  }
  if (output == Form::lto_ir) {
    replace(options, "-gen-lto", "-gen-lto");
  }
  options.push_back("-arch=" + virtual_arch(order.target));
  return options;
}

Options link_options(const Order& order, Form output) {
  const Case& test_case = order.test_case;
  Options options;
  if (order.target.route == Route::lto) {
    options = code_generation_options(kept_for(order.build, test_case.program.options));
    options.emplace_back("-lto");
  }
  for (const std::string& own : kept_for(order.build, test_case.program.link_options)) {
    const bool is_repeatable = own.starts_with("-X") || own.find("-used=") != std::string::npos;
    replace(options, is_repeatable ? "" : RE2::QuoteMeta(own.substr(0, own.find('='))) + "(=.*)?",
            own);
  }
  if (forbids_contraction(order.build)) {
    replace(options, "-fma=.*", "-fma=0");
  }
  if (order.build == Build::debug) {
    replace(options, "-g", "-g");
    // With -g alone, nvJitLink still optimises IR that has no debug information.
    replace(options, R"(-O\d)", "-O0");
  } else if (order.build == Build::with_lines) {
    replace(options, "-lineinfo", "-lineinfo");
  }
  if (output == Form::ptx) {
    options.emplace_back("-ptx");
  }
  options.push_back("-arch=" + order.target.arch);
  // Earlier releases have no cache, and reject the option.
  if (order.toolkit.version >= Version{{12, 5}}) {
    replace(options, "-no-cache", "-no-cache");
  }
  return options;
}

bool is_unoptimised(const Case& test_case) {
  return has_option(test_case.program.options, "-G|--device-debug|-opt=0") &&
         !has_option(test_case.program.options, "--?dopt.*");
}

std::vector<Options> with_history(const Case& test_case, const Options& options) {
  std::vector<Options> compiles;
  for (const Options& added : test_case.program.after) {
    append(compiles.emplace_back(options), added);
  }
  compiles.push_back(options);
  return compiles;
}

}  // namespace kerndiff
