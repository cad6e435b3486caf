#include "harness/jit/refusals.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <boost/core/demangle.hpp>

#include "harness/case/arch.hpp"
#include "harness/case/source.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/nvcc_needs.hpp"

namespace kerndiff {
namespace {

std::string source_spelling(const std::string& symbol) {
  return symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
}

std::string why_and_where(const Order& order, std::string_view symbol) {
  const Case& test_case = order.test_case;
  std::vector<std::string> places;
  for (const Source& source : test_case.program.sources) {
    places.push_back(order.short_name(source.path));
  }
  std::string why;
  if (symbol.starts_with("__nv_")) {
    why = fmt::format(": it needs {}, which ", libdevice_name);
    if (test_case.program.withholds_libdevice) {
      why += "the case withholds";
    } else if (uses(test_case, Language::nvvm_ir) && order.toolkit.libdevice.empty()) {
      why += "the toolkit lacks";
      std::ranges::copy(order.toolkit.libdevice_folders(), std::back_inserter(places));
    } else if (uses_only(test_case, Language::nvvm_ir)) {
      why = fmt::format(": {} has no such function", libdevice_name);
      places.push_back(order.toolkit.libdevice);
    } else {
      why += "is linked only into NVVM IR";
    }
  }
  return printable(fmt::format("{}; looked in {}", why, join(places, ", ")));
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

std::optional<std::string> why_not_applicable(const Order& order, std::span<const int> archs,
                                              const std::string& error) {
  // The list of archs has no suffixes, so for sm_90a and its like only the refusal tells.
  static const RE2 about_arch(
      R"(--gpu-architecture|-arch=\w+ is an unsupported|ERROR_UN[A-Z]+_ARCH|option 'gpu-(name|architecture)'|Unsupported gpu architecture)");
  // IR that states no version counts as 1.0, which is a mistake of the case. Numba also states the
  // version of debug information that its own libNVVM has, even in IR without any.
  static const RE2 about_ir_version(R"((IR|DBG) version (1\.[1-9]|[2-9])\S* incompatible)");
  const auto says = [&](const char* words) { return error.find(words) != std::string::npos; };
  if (std::ranges::count(archs, arch_number(order.target.arch)) == 0 ||
      RE2::PartialMatch(error, about_arch)) {
    return "the toolkit lacks " + order.target.arch;
  }
  if (RE2::PartialMatch(error, about_ir_version)) {
    return "the toolkit takes another version of NVVM IR";
  }
  if (uses(order.test_case, Language::ptx) && says("Unsupported .version")) {
    return "the PTX is newer than the toolkit";
  }
  if (uses(order.test_case, Language::ptx) && says("specified by .target is higher")) {
    return "the PTX is for a later arch";
  }
  static const RE2 absent_header(R"((\S+): No such file or directory$)");
  if (std::string header; order.test_case.program.uses_nvcc() &&
                          RE2::PartialMatch(error, absent_header, &header) &&
                          package_with_header(header)) {
    return fmt::format("the toolkit lacks {}; with a conda client, --install adds it", header);
  }
  const std::optional<std::string> headers = lacking_headers(order.toolkit, error);
  return headers ? std::optional("the toolkit lacks " + *headers) : std::nullopt;
}

}  // namespace

std::string describe_unresolved(const Order& order, const std::string& symbol) {
  return fmt::format("unresolved function '{}'{}", source_spelling(symbol),
                     why_and_where(order, symbol));
}

void explain_if_unresolved(const Order& order, Compilation& compilation) {
  static const RE2 complaint("^(?:Undefined reference to|Unresolved extern function) '([^']+)'");
  std::optional<Failure>& failure = compilation.failure;
  std::string symbol;
  if (failure && failure->cause && RE2::PartialMatch(failure->message, complaint, &symbol)) {
    const std::string name = source_spelling(symbol);
    const std::string more =
        (name == symbol ? "" : fmt::format(" ({})", name)) + why_and_where(order, symbol);
    failure->message += more;
    failure->cause->message += more;
    failure->cause->text += more;
    compilation.diagnostics.at(0) = *failure->cause;
  }
}

void mark_if_lacking(const Order& order, std::span<const int> archs, Failure& failure) {
  if (failure.kind != Failure::Kind::reported) {
    return;
  }
  if (std::optional<std::string> reason = why_not_applicable(order, archs, failure.message)) {
    failure.kind = Failure::Kind::not_applicable;
    failure.further_messages.push_back(std::move(failure.message));
    failure.message = std::move(*reason);
  }
}

}  // namespace kerndiff
