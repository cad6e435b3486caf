#include "harness/jit/compiler.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "harness/case/arch.hpp"
#include "harness/jit/diagnostics.hpp"
#include "harness/jit/protocol.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/support/wire.hpp"

namespace kerndiff {
namespace {

using Options = std::vector<std::string>;

constexpr Limits probe_limits{.seconds = 120};

Error broken(const Toolkit& toolkit, std::string_view cause) {
  return Error("toolkit {} at {} is broken: {}", toolkit.version.text(), toolkit.root.string(),
               cause);
}

ForkServer start_server(const Toolkit& toolkit) {
  if (!std::filesystem::exists(toolkit.builtins())) {
    throw broken(toolkit, fmt::format("{} is missing", toolkit.builtins().string()));
  }
  const Command command{
      {installed_path("libexec/kerndiff/kerndiff-compiler"), toolkit.nvrtc, toolkit.builtins()},
      {"CUDA_CACHE_DISABLE=1"}};
  try {
    return ForkServer(command);
  } catch (const Error& error) {
    throw broken(toolkit, error.what());
  }
}

Options joined(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Options case_options(const Case& test_case, const Target& target, Build build) {
  Options options = test_case.options;
  // NVRTC refuses an option that is given twice.
  const auto replace = [&](const char* spellings, const char* option) {
    const RE2 pattern(spellings);
    std::erase_if(options, [&](const std::string& own) { return RE2::FullMatch(own, pattern); });
    options.emplace_back(option);
  };
  if (build == Build::uncontracted) {
    replace("--?fmad.*", "--fmad=false");
  } else if (build == Build::debug) {
    replace("-G|--device-debug|--?dopt.*", "-G");
  } else if (build == Build::with_lines) {
    replace("-lineinfo|--generate-line-info", "-lineinfo");
  }
  // For a virtual arch NVRTC stops at PTX; for a real one it also runs its ptxas.
  const std::string_view family = target.route == Route::cubin ? "sm" : "compute";
  options.push_back(fmt::format("--gpu-architecture={}{}", family, target.arch.substr(2)));
  options.emplace_back("--include-path=.");
  return options;
}

/// The package of headers that an error is about, if it was not installed. Where it was, a header
/// that is missing from it is the case's mistake.
std::optional<std::string> lacking_headers(const Toolkit& toolkit, const std::string& error) {
  struct Package {
    const char* name;
    const char* headers;
    const char* witness;
  };
  for (const Package& package :
       {Package{"the CUDA headers", "cuda[_.]|cooperative_groups", "cuda_fp16.h"},
        Package{"libcu++", "cuda/|cub/|nv/", "cuda/atomic"}}) {
    const auto has_it = [&](const Path& folder) { return exists(folder / package.witness); };
    if (RE2::PartialMatch(error, fmt::format("open source file \"({})", package.headers)) &&
        std::ranges::none_of(toolkit.include_folders, has_it)) {
      return package.name;
    }
  }
  return std::nullopt;
}

Compilation not_applicable(std::string reason) {
  return {.failure = Failure{.kind = Failure::Kind::not_applicable, .message = std::move(reason)}};
}

}  // namespace

Compiler::Compiler(Toolkit toolkit)
    : toolkit_(std::move(toolkit)), server_(start_server(toolkit_)) {
  probe();
}

void Compiler::probe() {
  const NvrtcRequest request{.folder = "/",
                             .file_name = "probe.cu",
                             .source = "__global__ void probe(float* x) { *x = sinf(*x); }",
                             .compiles = {common_options()},
                             .describe = true};
  Outcome outcome = server_.call(to_wire(request), probe_limits);
  if (!outcome.reply) {
    throw broken(toolkit_, "on a tiny kernel the compiler " + describe(outcome.ending));
  }
  auto reply = from_wire<NvrtcReply>(std::move(*outcome.reply));
  if (reply.status != 0) {
    throw broken(toolkit_, find_cause(reply.log, outcome.err).message);
  }
  if (reply.ptx.find(fmt::format(", V{}\n", toolkit_.version.text())) == std::string::npos) {
    throw broken(toolkit_, "its PTX names another release");
  }
  archs_ = std::move(reply.archs);
  loaded_files_ = std::move(reply.loaded_files);
}

Options Compiler::common_options() const {
  Options options;
  for (const Path& folder : toolkit_.include_folders) {
    options.push_back("--include-path=" + folder.string());
  }
  // From 12.9 NVRTC has a cache, and loads the driver for it. Earlier releases reject the option.
  if (toolkit_.version >= Version{{12, 9}}) {
    options.emplace_back("--no-cache");
  }
  return options;
}

Compilation Compiler::compile(const Case& test_case, const Target& target, const Limits& limits,
                              Build build) const {
  if (test_case.language == Language::ptx && target.route == Route::ptx) {
    return {.ptx = test_case.source};
  }
  if (test_case.language == Language::nvvm_ir) {
    return not_applicable("NVVM IR needs libNVVM, which kerndiff does not drive");
  }
  if (test_case.language == Language::ptx || target.route == Route::lto) {
    return not_applicable("this route needs nvJitLink, which kerndiff does not drive");
  }
  return compile_cuda(test_case, target, limits, build);
}

Compilation Compiler::compile_cuda(const Case& test_case, const Target& target,
                                   const Limits& limits, Build build) const {
  NvrtcRequest request{.folder = test_case.source_path.parent_path(),
                       .file_name = test_case.source_path.filename(),
                       .source = test_case.source};
  const Options options = joined(case_options(test_case, target, build), common_options());
  for (const Options& added : test_case.after) {
    request.compiles.push_back(joined(options, added));
  }
  request.compiles.push_back(options);

  Outcome outcome = server_.call(to_wire(request), limits);
  const std::string printed = outcome.out + outcome.err;
  if (!outcome.reply) {
    return {.failure = failure_of(outcome.ending, Stage::compile, "the compiler",
                                  find_cause("", printed).message),
            .log = printed};
  }
  auto reply = from_wire<NvrtcReply>(std::move(*outcome.reply));
  Compilation compilation{
      .ptx = std::move(reply.ptx), .cubin = std::move(reply.cubin), .log = reply.log + printed};
  if (reply.status != 0) {
    Cause cause = find_cause(reply.log, printed);
    Failure& failure = compilation.failure.emplace(Failure{
        .code = reply.status,
        .code_name = reply.status_name,
        .message = cause.message.empty() ? reply.status_name : cause.message,
        .count = cause.count,
        .further_messages = std::move(cause.further_messages),
    });
    mark_if_lacking(failure, target);
  }
  return compilation;
}

void Compiler::mark_if_lacking(Failure& failure, const Target& target) const {
  // The list of archs has no suffixes, so for sm_90a and its like only the refusal tells.
  const bool lacks_arch = std::ranges::count(archs_, arch_number(target.arch)) == 0 ||
                          failure.message.find("--gpu-architecture") != std::string::npos;
  const std::optional<std::string> lacking =
      lacks_arch ? target.arch : lacking_headers(toolkit_, failure.message);
  if (lacking) {
    failure.kind = Failure::Kind::not_applicable;
    failure.further_messages.push_back(std::move(failure.message));
    failure.message = "the toolkit lacks " + *lacking;
  }
}

}  // namespace kerndiff
