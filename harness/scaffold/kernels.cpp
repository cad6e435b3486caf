#include "harness/scaffold/kernels.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "harness/jit/signature.hpp"
#include "harness/model/symbol_names.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// More would take minutes, and are seldom all wanted.
constexpr std::size_t most_kernels = 32;

std::string advice_on(const Case& test_case, const Failure& failure) {
  static const RE2 host_code(R"(<<<|\bint\s+main\s*\()", RE2::Latin1);
  static const RE2 host_error(
      R"re(host (function|variable)|open source file "(std\w+\.h|math\.h|\w+)")re", RE2::Latin1);
  re2::StringPiece sign;
  const std::string& source = test_case.source().text;
  const std::string remedy =
      "NVRTC compiles device code alone. Add --install to get nvcc, which takes the file as it is, "
      "or put "
      "the host's functions, variables and headers between `#ifndef __CUDACC_RTC__` and `#endif`";
  if (test_case.program.uses_nvcc()) {
    const bool lacks_header = failure.kind == Failure::Kind::reported &&
                              failure.message.ends_with("No such file or directory");
    return lacks_header ? "\nname that header's folder with -I" : "";
  }
  if (test_case.source().language != Language::cuda) {
    return "";
  }
  if (host_code.Match(source, 0, source.size(), RE2::UNANCHORED, &sign, 1) &&
      source.find("__CUDACC_RTC__") == std::string::npos) {
    return fmt::format("\nline {} is host code, and {}",
                       1 + std::count(source.data(), sign.data(), '\n'), remedy);
  }
  if (RE2::PartialMatch(failure.message, host_error)) {
    return '\n' + remedy;
  }
  return failure.message.find("open source file") != std::string::npos
             ? "\nname that header's folder with -I"
             : "";
}

[[noreturn]] void refuse_for_want_of_kernels(const Case& source) {
  static const RE2 generic(R"(template\s*<[^;{]*__global__[^;{]*?(\w+)\s*\([^();{]*\)\s*\{)",
                           RE2::Latin1);
  std::string name;
  if (source.source().language == Language::cuda &&
      RE2::PartialMatch(source.source().text, generic, &name)) {
    throw Error("{}: '{}' is a template; name an instance, as in --kernel '{}<float>'",
                source.selector, name, name);
  }
  throw Error(
      "{}: there is no kernel in it{}", source.selector,
      source.source().language == Language::nvvm_ir ? "; IR names one in !nvvm.annotations" : "");
}

/// For nvcc an instance goes by its signature, so that all kernels of the file share one compile.
std::vector<std::string> names_for(const std::vector<Kernel>& kernels, CudaCompiler compiler) {
  std::vector<std::string> symbols;
  std::vector<std::string> plain_names;
  for (const Kernel& kernel : kernels) {
    symbols.push_back(kernel.symbol);
    plain_names.push_back(source_name(kernel.symbol));
  }
  std::vector<std::string> names;
  for (const std::string& symbol : symbols) {
    const bool is_overloaded = std::ranges::count(plain_names, source_name(symbol)) > 1;
    names.push_back(compiler == CudaCompiler::nvcc ? lasting_name(symbol, symbols)
                    : is_overloaded                ? symbol
                                                   : source_name(symbol));
  }
  return names;
}

}  // namespace

std::string file_word(std::string name) {
  name = is_signature(name) ? source_name(name) : name;
  static const RE2 foreign(R"(\W+)", RE2::Latin1);
  RE2::GlobalReplace(&name, foreign, "_");
  return name.substr(0, std::min<std::size_t>(name.find_last_not_of('_') + 1, 100));
}

Compilation plainest_code(Executor& executor, const Case& test_case, const Setting& setting) {
  Compilation code = executor.compile(test_case, setting, Build::debug);
  if (code.failure) {
    code = executor.compile(test_case, setting);
  }
  if (const std::optional<Failure>& failure = code.failure) {
    throw Error("{} does not compile with {}: {}{}", test_case.selector, setting.release(),
                failure->message, advice_on(test_case, *failure));
  }
  return code;
}

std::vector<Case> cases_for_kernels(Executor& executor, const Case& source, const Setting& setting,
                                    const Path& out) {
  const Compilation code = plainest_code(executor, source, setting);
  std::vector<Kernel> kernels = kernels_in(code.ptx);
  // CUB's headers bring one of their own.
  std::erase_if(kernels, [](const Kernel& kernel) {
    return kernel.symbol.find("11EmptyKernel") != std::string::npos;
  });
  if (kernels.empty()) {
    refuse_for_want_of_kernels(source);
  }
  std::vector<std::string> wanted = names_for(kernels, source.program.compiler);
  if (!source.kernel.empty()) {
    if (const KernelChoice choice = choose_kernel(source.kernel, kernels, code);
        choice.symbol.empty()) {
      throw Error("{}: --kernel: {}", source.selector,
                  replaced(choice.problem, "'kernel' must", "it must"));
    }
    wanted = {source.kernel};
  }
  const bool names_file = !out.empty() && !std::filesystem::is_directory(out);
  if (wanted.size() > (names_file ? 1 : most_kernels)) {
    throw Error("{}: it has {}; choose with --kernel among {}", source.selector,
                counted(wanted.size(), "kernel"), shortened(join(wanted, ", "), 300));
  }
  std::vector<Case> cases;
  for (const std::string& name : wanted) {
    const std::string stem =
        source.source().path.stem().string() + (kernels.size() > 1 ? '-' + file_word(name) : "");
    const bool is_taken = std::ranges::count(cases, stem, &Case::name) > 0;
    Case& test_case = cases.emplace_back(source);
    test_case.kernel = name;
    test_case.name = stem + (is_taken ? fmt::format("-{}", cases.size()) : "");
    const Path folder = out.empty() ? Path(source.selector).parent_path() : out;
    test_case.manifest = names_file ? out : folder / (test_case.name + ".json");
  }
  return cases;
}

}  // namespace kerndiff
