#include "harness/triage/blame/lint.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "harness/case/source.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "reference/host/compilers.hpp"
#include "reference/host/device_code.hpp"
#include "reference/host/preprocess.hpp"
#include "reference/host/unit.hpp"

namespace kerndiff {
namespace {

using Words = std::vector<std::string>;

constexpr Limits parser_limits{.seconds = 60};

/// Stands for the result of a built-in function that the shim lacks.
constexpr std::string_view any_value =
    "struct kerndiff_any { template <class T> operator T*() const; operator long() const; };\n";

/// Parses one source after `declarations`. Without code to generate, the spaces mean nothing.
Outcome parse(const Path& compiler, const Case& test_case, const Source& source,
              const std::string& arch, const std::string& declarations, const Words& flags) {
  const Path shim = installed_path("share/kerndiff/shim");
  const Unit unit = make_unit(test_case, source, arch, shim);
  const ScratchFolder scratch;
  const auto run = [&](const Words& last) {
    Command command{{compiler, "-fno-builtin", unit.standard}, {"LC_ALL=C"}};
    for (const Words& more : {flags, last}) {
      command.arguments.insert(command.arguments.end(), more.begin(), more.end());
    }
    return run_program(command, parser_limits);
  };
  const std::string preamble =
      "#undef __global__\n#define __global__\n#undef __shared__\n"
      "#define __shared__ thread_local\n#define __cluster_dims__(...)\n" +
      declarations;
  std::string text = unit.text;
  if (unit.is_for_nvcc) {
    Preprocessed whole = preprocess(unit, scratch.path(), run);
    if (!whole.outcome.ending.succeeded()) {
      return std::move(whole.outcome);
    }
    text = preamble + device_code_of({&whole.text, 1}, shim, std::nullopt).versions.back()[0];
  } else {
    constexpr std::string_view prelude = "#include <prelude.hpp>\n";
    text.insert(text.find(prelude) + prelude.size(), preamble);
  }
  write_file(scratch.path() / "unit.cpp", text);
  Words arguments = unit.search_flags;
  arguments.insert(arguments.end(), {"-fsyntax-only", scratch.path() / "unit.cpp"});
  return run(arguments);
}

std::set<std::string> all_matches(const std::string& text, const RE2& pattern) {
  std::set<std::string> matches;
  re2::StringPiece rest(text);
  for (std::string match; RE2::FindAndConsume(&rest, pattern, &match);) {
    matches.insert(match);
  }
  return matches;
}

}  // namespace

Check check_on_host(const Case& test_case, const std::string& arch) {
  using enum Check::Finding;
  static const RE2 error_line(R"((?m)^(.*\berror: .*)$)", RE2::Latin1);
  static const RE2 beyond_shim(R"('(__|cuda|cub|thrust|nv)|\basm\b|No such file|file not found)");
  const std::string name = "host compiler";
  if (!uses_only(test_case, Language::cuda)) {
    return {name, not_done, "the host can build only CUDA C++"};
  }
  if (test_case.program.uses_nvcc()) {
    return {name, not_done, "it sees only the device code of a source for nvcc"};
  }
  for (const Source& source : test_case.program.sources) {
    const Outcome outcome =
        parse(usual_compiler(), test_case, source, arch, "", {"-w", "-Wno-narrowing"});
    if (std::string line; !outcome.ending.succeeded()) {
      const bool is_refusal = RE2::PartialMatch(outcome.err, error_line, &line);
      return {name, is_refusal && !RE2::PartialMatch(line, beyond_shim) ? objects : not_done,
              is_refusal ? printable(shortened(line, 200)) : "it " + describe(outcome.ending)};
    }
  }
  return {name, clear, "takes the source"};
}

std::optional<std::set<std::string>> signs_of_undefined_behaviour(const Case& test_case,
                                                                  const std::string& arch) {
  static const RE2 unknown(R"(use of undeclared identifier '(__\w+)')");
  static const RE2 warning(R"((?m)warning: .* \[(-W[\w-]+)\]$)", RE2::Latin1);
  static const Words flags{
      "-Wno-everything",        "-Wuninitialized",      "-Wreturn-type",
      "-Warray-bounds",         "-Wunsequenced",        "-Wnull-dereference",
      "-Wdivision-by-zero",     "-Winteger-overflow",   "-Wshift-count-overflow",
      "-Wreturn-stack-address", "-Winfinite-recursion", "-ferror-limit=0",
      "-fno-spell-checking"};
  const std::optional<Path> clang = newest_clang();
  if (!clang || !uses_only(test_case, Language::cuda)) {
    return std::nullopt;
  }
  std::set<std::string> signs;
  for (const Source& source : test_case.program.sources) {
    Outcome outcome = parse(*clang, test_case, source, arch, "", flags);
    // clang follows no values through a source with errors.
    if (const auto names = all_matches(outcome.err, unknown); !names.empty()) {
      std::string declarations(any_value);
      for (const std::string& name : names) {
        declarations += fmt::format("template <class... T> kerndiff_any {}(T...);\n", name);
      }
      outcome = parse(*clang, test_case, source, arch, declarations, flags);
    }
    if (!outcome.ending.succeeded()) {
      return std::nullopt;
    }
    signs.merge(all_matches(outcome.err, warning));
  }
  return signs;
}

}  // namespace kerndiff
