#include "reports/tools/bug_report.hpp"

#include <fmt/format.h>

#include <set>

#include "harness/case/headers.hpp"
#include "harness/case/source.hpp"
#include "harness/judge/fault.hpp"
#include "harness/judge/output.hpp"
#include "harness/model/steps.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/triage/bisect/difference.hpp"
#include "reports/plain_text.hpp"
#include "reports/terminal.hpp"
#include "reports/tools/blame.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t most_source_lines = 400;
constexpr std::size_t most_quoted_lines = 80;
constexpr std::size_t longest_line = 1000;

/// The names that the files beside report.md got. A name is empty if there is no such file.
struct Attachments {
  std::string failing_ptx;
  std::string passing_ptx;
  std::string diff;
  std::string standalone;
};

/// Adds files to the folder, and never in the place of one of the case's.
class Writer {
 public:
  explicit Writer(const BugReportRequest& request) : folder_(request.folder) {
    const Case& test_case = request.suspect.test_case;
    for (const Source& source : test_case.program.sources) {
      taken_.insert(source.path.filename());
      for (const Header& header :
           headers_of(source.text, source.path.parent_path(), test_case.program.include_folders)) {
        taken_.insert(Path(header.name).filename());
      }
    }
  }

  /// Returns the name that it got, or "" if there is nothing to write.
  std::string add(std::string name, std::string_view contents) {
    if (contents.empty()) {
      return {};
    }
    while (taken_.contains(name)) {
      name.insert(0, "report-");
    }
    write_file(files.emplace_back(folder_ / name), contents);
    return name;
  }

  std::vector<Path> files;

 private:
  Path folder_;
  std::set<Path> taken_;
};

/// One line in which Markdown sees nothing but text.
std::string plain(std::string_view text) {
  std::string escaped;
  for (const char character : plain_text(text, longest_line)) {
    escaped +=
        std::string_view("\\`*_[]<>|&#~$@!").find(character) == std::string_view::npos ? "" : "\\";
    escaped += character;
  }
  return escaped;
}

/// A block that no line of `text` can end.
std::string fenced(std::string_view language, std::string_view text, std::size_t most_lines) {
  const std::vector<std::string_view> lines =
      split(text.substr(0, text.find_last_not_of('\n') + 1), '\n');
  std::string body;
  for (std::string_view line : std::span(lines).first(std::min(lines.size(), most_lines))) {
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    body += plain_text(replaced(std::string(line), "\t", "    "), longest_line) + '\n';
  }
  return fmt::format(
      "{0}{1}\n{2}{0}\n\n{3}", fence_for(body, 3), language, body,
      lines.size() <= most_lines
          ? ""
          : fmt::format("That is the first {} of {} lines.\n\n", most_lines, lines.size()));
}

std::string markdown_section(std::string_view title, const std::string& body) {
  return body.empty() ? "" : fmt::format("## {}\n\n{}", title, body);
}

std::string bullets(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) {
    text += "- " + plain(item) + '\n';
  }
  return text.empty() ? "" : text + '\n';
}

/// A stretch of neighbouring releases with one outcome.
struct Era {
  const Result* first = nullptr;
  const Result* last = nullptr;
  bool is_affected = false;

  std::string name() const {
    return first->key.toolkit + (first == last ? "" : " to " + last->key.toolkit);
  }
};

std::vector<Era> eras_of(const BugFacts& facts) {
  std::vector<Era> eras;
  for (const Result& result : facts.releases) {
    const Verdict& verdict = result.verdict;
    const bool is_affected =
        is_same_across_releases(fault_of(facts.failing.result.verdict), fault_of(verdict));
    const auto goes_on = [&](const Era& era) {
      const Verdict& first = era.first->verdict;
      return era.is_affected == is_affected && first.status == verdict.status &&
             (is_affected || verdict.status == Status::pass || first.reason == verdict.reason);
    };
    if (eras.empty() || !goes_on(eras.back())) {
      eras.push_back({&result, &result, is_affected});
    }
    eras.back().last = &result;
  }
  return eras;
}

std::string affected_releases(const BugFacts& facts) {
  std::vector<std::string> names;
  for (const Era& era : eras_of(facts)) {
    if (era.is_affected) {
      names.push_back(era.name());
    }
  }
  return join(names, ", ");
}

std::string describe_releases(const BugFacts& facts) {
  std::string text = "| Releases | Status | |\n|---|---|---|\n";
  for (const Era& era : eras_of(facts)) {
    const Verdict& verdict = era.first->verdict;
    text += fmt::format("| {} | {} | {} |\n", era.name(), name_of(verdict.status),
                        era.is_affected              ? "**this failure**"
                        : is_failure(verdict.status) ? "another failure: " + plain(verdict.reason)
                        : verdict.status == Status::pass ? ""
                                                         : plain(verdict.reason));
  }
  std::vector<std::string> tried;
  for (const Result& result : facts.releases) {
    tried.push_back(result.key.toolkit);
  }
  return fmt::format("{}\nOnly these were tried, once each: {}.\n\n", text, join(tried, ", "));
}

std::string describe_device(const BugFacts& facts) {
  const Verdict& verdict = facts.failing.result.verdict;
  const DeviceDescription& device = facts.failing.setting.driver.device;
  if (fails_to_compile(verdict) || !(verdict.error || verdict.verified == Verified::run)) {
    return "The failure is in the compile, and needs no GPU.";
  }
  if (device.is_emulator && device.has_jit_calls && verdict.error &&
      verdict.error->stage == Stage::load) {
    return fmt::format(
        "**This has not run on a GPU.** The PTX went to the JIT compiler of driver {} for CUDA {}, "
        "through the nvPTXCompiler calls of its libnvidia-ptxjitcompiler.",
        plain(device.driver_version), device.cuda_release());
  }
  if (device.is_emulator) {
    return "**This has not run on a GPU.** The compiler's PTX ran only on kerndiff's emulator, "
           "which "
           "executes it on a CPU.";
  }
  return fmt::format("It ran on {} (sm\\_{}), with {} for CUDA {}.", plain(device.name),
                     device.arch,
                     device.driver_version.empty() ? "a driver" : "driver " + device.driver_version,
                     device.cuda_release());
}

std::string describe_setting_in_full(const BugFacts& facts) {
  const Case& test_case = facts.request.suspect.test_case;
  const ResultKey& key = facts.failing.result.key;
  std::vector<std::string> items{
      "Affected: " + affected_releases(facts),
      fmt::format("Found with {}{} for {}, on the {} route",
                  test_case.program.uses_nvcc() ? "nvcc " : "", key.toolkit, key.arch,
                  name_of(key.route)),
      "Options: " +
          (test_case.program.options.empty() ? "none" : command_line(test_case.program.options))};
  for (const std::vector<std::string>& options : test_case.program.after) {
    items.push_back("After a compile of the same source in the same process, with: " +
                    (options.empty() ? "the same options" : command_line(options)));
  }
  for (std::size_t step = 0; step < test_case.steps.size(); ++step) {
    const Launch& launch = test_case.steps[step].launch;
    items.push_back(
        fmt::format("Launch{}: grid {}, block {}",
                    test_case.steps.size() == 1 ? "" : ", " + describe_step(test_case, step),
                    fmt::join(launch.grid, " x "), fmt::join(launch.block, " x ")));
  }
  if (const auto bytes = test_case.limits.stack_bytes) {
    items.push_back(fmt::format("Stack limit: {} bytes", *bytes));
  }
  if (const auto bytes = test_case.limits.heap_bytes) {
    items.push_back(fmt::format("Heap limit: {} bytes", *bytes));
  }
  if (!facts.was_repeated) {
    items.emplace_back("The failure is intermittent: it did not show again while this was written");
  }
  return bullets(items) + describe_device(facts) + "\n\n";
}

std::string describe_values(const Output& output) {
  std::string text =
      fmt::format("{}: {} of {} wrong, by the rule: {}.\n\n| | Got | Want |\n|---|---|---|\n",
                  plain(output.name), output.mismatches, counted(output.checked, "element"),
                  plain(describe_rule(output)));
  for (const Element& element : output.first_mismatches) {
    text += fmt::format(
        "| {} | {}{} | {} |\n", plain(fmt::format("{}[{}]", output.name, element.index)),
        decimal_and_hex(output.type, element.got), element.never_written ? ", never written" : "",
        decimal_and_hex(output.type, element.want));
  }
  return text + '\n';
}

std::string describe_outcome(const BugFacts& facts) {
  const Case& test_case = facts.request.suspect.test_case;
  const Verdict& verdict = facts.failing.result.verdict;
  std::string text;
  if (const std::optional<Difference> first = first_wrong_value(test_case, verdict)) {
    for (const Output& output : verdict.outputs) {
      text += output.mismatches > 0 ? describe_values(output) : "";
    }
    return text +
           (first->inputs.empty() ? "" : "Inputs of the first:\n\n" + bullets(first->inputs));
  }
  const std::optional<ExpectedError>& expect = test_case.expect;
  std::vector<std::string> items{"Got: " + verdict.reason};
  if (expect) {
    items.push_back(fmt::format("Want: a {} error{}", name_of(expect->error_class),
                                expect->message.empty() ? "" : " that matches " + expect->message));
  } else {
    items.emplace_back(fails_to_compile(verdict) ? "Want: it compiles"
                                                 : "Want: it ends as the reference does");
  }
  for (const WrongLine& line : verdict.printed.value_or(Printed{}).wrong_lines) {
    items.push_back(
        fmt::format("Printed {}, not {}: {}", counted(line.got, "time"), line.want, line.text));
  }
  const std::string& log = facts.failing.code.log;
  return bullets(items) +
         (trim(log).empty() ? ""
                            : "The compiler's log:\n\n" + fenced("text", log, most_quoted_lines));
}

std::string describe_sources(const Case& test_case) {
  constexpr std::array languages{"cuda", "llvm", "text"};
  std::string text;
  for (const Source& source : test_case.program.sources) {
    text += plain(source.path.filename().string()) + ":\n\n" +
            fenced(languages[static_cast<std::size_t>(source.language)], source.text,
                   most_source_lines);
  }
  return text;
}

std::string describe_repeat(const BugFacts& facts, const Attachments& files) {
  std::vector<std::string> words = facts.failing.result.repeat;
  const Case& test_case = facts.request.suspect.test_case;
  // The folder may be anywhere by the time that it is read.
  const std::string folder = test_case.manifest.parent_path() / "";
  if (words.at(2).starts_with(folder)) {
    words[2] = "./" + words[2].substr(folder.size());
  }
  const std::string text =
      "With kerndiff, in this folder:\n\n" + fenced("sh", command_line(words), 1);
  if (files.standalone.empty()) {
    return text + "There is no standalone program, since " + plain(facts.standalone.obstacle) +
           ".\n\n";
  }
  const bool needs_headers = test_case.source().text.find("#include") != std::string::npos;
  const bool names_driver = facts.standalone.needs_driver || needs_headers;
  std::vector<std::string> as_made{"./standalone", facts.failing.setting.toolkit.nvrtc};
  if (names_driver) {
    as_made.push_back(facts.failing.setting.driver.library);
  }
  for (const Path& include :
       needs_headers ? facts.failing.setting.toolkit.include_folders : std::vector<Path>{}) {
    as_made.push_back("-I" + include.string());
  }
  const std::string commands = fmt::format(
      "g++ -std=c++17 {} -o standalone -ldl\n./standalone \"$CUDA\"/lib64/libnvrtc.so{}{}",
      files.standalone, names_driver ? " libcuda.so.1" : "",
      needs_headers ? R"( -I"$CUDA"/include -I"$CUDA"/include/cccl)" : "");
  return fmt::format(
      "{}Or with only NVRTC{}. The program exits 1 if the failure shows, 0 if it does not, and 2 "
      "if "
      "something else goes wrong. `$CUDA` is the release to try.\n\n{}"
      "On the machine that made this report, that is:\n\n{}",
      text, facts.standalone.needs_driver ? " and a driver" : "", fenced("sh", commands, 2),
      fenced("sh", command_line(as_made), 1));
}

std::string describe_ptx(const BugFacts& facts, const Attachments& files) {
  std::vector<std::string> items{files.failing_ptx.empty() ? "The compile that fails makes no PTX"
                                                           : files.failing_ptx + " is from " +
                                                                 facts.failing.result.key.toolkit};
  if (!facts.passing) {
    items.emplace_back(
        "The case passes on no release that was tried, and with no other arch or "
        "optimisation level that was");
  } else if (files.passing_ptx.empty()) {
    items.push_back("The case passes " + facts.passing_how + ", without any PTX");
  } else {
    items.push_back(files.passing_ptx + " is what passes " + facts.passing_how);
  }
  if (!files.diff.empty()) {
    items.push_back(
        files.diff +
        " goes from the passing side to the failing one, in the passing side's names for "
        "registers and labels");
  } else if (!files.failing_ptx.empty() && !files.passing_ptx.empty()) {
    items.emplace_back("The two hold the same code");
  }
  return bullets(items) + (facts.diff.empty() ? "" : fenced("diff", facts.diff, most_quoted_lines));
}

std::string format_bug_report(const BugFacts& facts, const Blame& blame, const Attachments& files) {
  const Case& test_case = facts.request.suspect.test_case;
  std::string text =
      fmt::format("# CUDA {}: {}\n\n", plain(facts.failing.result.key.toolkit),
                  plain(facts.failing.result.verdict.reason)) +
      (test_case.description.empty() ? "" : "The case: " + plain(test_case.description) + "\n\n") +
      describe_setting_in_full(facts) + markdown_section("Source", describe_sources(test_case)) +
      markdown_section("Got and want", describe_outcome(facts)) +
      markdown_section("Releases", describe_releases(facts)) +
      markdown_section("What is at fault", bullets(blame_lines(blame))) +
      markdown_section("Workarounds", bullets(workaround_lines(blame))) +
      markdown_section("How to repeat it", describe_repeat(facts, files)) +
      markdown_section("PTX", describe_ptx(facts, files));
  text.pop_back();
  return text;
}

}  // namespace

BugReport write_bug_report(const BugFacts& facts, const Blame& blame) {
  Writer writer(facts.request);
  Attachments files{writer.add("failing.ptx", facts.failing_ptx),
                    writer.add("passing.ptx", facts.passing_ptx)};
  if (!facts.diff.empty()) {
    files.diff = writer.add("ptx.diff", fmt::format("--- {}\n+++ {}\n{}", files.passing_ptx,
                                                    files.failing_ptx, facts.diff));
  }
  files.standalone = writer.add("standalone.cpp", facts.standalone.source);
  writer.add("report.md", format_bug_report(facts, blame, files));
  std::ranges::rotate(writer.files, writer.files.end() - 1);
  return {writer.files, affected_releases(facts)};
}

}  // namespace kerndiff
