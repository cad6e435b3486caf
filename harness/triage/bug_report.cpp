#include "harness/triage/bug_report.hpp"

#include <map>
#include <set>

#include "harness/case/headers.hpp"
#include "harness/case/source.hpp"
#include "harness/ptx/diff.hpp"
#include "harness/support/error.hpp"
#include "harness/support/parallel.hpp"
#include "harness/toolkit/install.hpp"
#include "harness/triage/bug_report_text.hpp"
#include "harness/triage/fault_match.hpp"

namespace kerndiff {
namespace {

Matrix row_for(const BugReportRequest& request, const Case& test_case, const Target& target) {
  return row_of({.depth = request.failing.depth,
                 .timeout_seconds = request.timeout_seconds,
                 .compile_mebibytes = request.compile_mebibytes},
                test_case, target);
}

/// Oldest first, with the request's own among them.
std::vector<Probe> scan_releases(const BugReportRequest& request, const Matrix& row) {
  std::map<Version, Toolkit> toolkits{{request.toolkit.version, request.toolkit}};
  for (const Toolkit& toolkit :
       request.releases.empty() ? ToolkitCache().list() : request.releases) {
    toolkits.emplace(toolkit.version, toolkit);
  }
  std::vector<Probe> probes;
  for (const auto& [version, toolkit] : toolkits) {
    probes.push_back({toolkit});
  }
  parallel_for(probes.size(), request.threads, [&](std::size_t index) {
    probes[index] = probe_row(row, probes[index].toolkit, request.driver, 1);
  });
  return probes;
}

/// At an equal distance, the older one.
const Probe* nearest_pass(std::span<const Probe> probes, std::size_t failing) {
  for (std::size_t distance = 1; distance < probes.size(); ++distance) {
    for (const std::size_t index : {failing - distance, failing + distance}) {
      if (index < probes.size() && probes[index].result.verdict.status == Status::pass) {
        return &probes[index];
      }
    }
  }
  return nullptr;
}

/// Those that change the code least come first.
std::vector<std::pair<std::string, Matrix>> variations_of(const BugReportRequest& request) {
  const Case& test_case = request.test_case;
  std::vector<std::pair<std::string, Matrix>> variations;
  if (!test_case.program.after.empty()) {
    Case alone = test_case;
    alone.program.after.clear();
    variations.emplace_back("without the earlier compile", row_for(request, alone, request.target));
  }
  for (const std::string arch : {"sm_80", "sm_90", "sm_100", "sm_120"}) {
    if (arch != request.target.arch) {
      variations.emplace_back("for " + arch,
                              row_for(request, test_case, {arch, request.target.route}));
    }
  }
  if (test_case.source().language != Language::ptx) {
    Case unoptimised = test_case;
    const std::string& option = unoptimised.program.options.emplace_back(
        test_case.source().language == Language::cuda ? "-G" : "-opt=0");
    ++unoptimised.option_set_size;
    variations.emplace_back("with " + option, row_for(request, unoptimised, request.target));
  }
  return variations;
}

void find_passing_variation(BugFacts& facts) {
  const BugReportRequest& request = facts.request;
  for (const auto& [how, row] : variations_of(request)) {
    Probe probe = probe_row(row, request.toolkit, request.driver, request.threads);
    if (probe.result.verdict.status == Status::pass) {
      facts.passing = std::move(probe);
      facts.passing_how = fmt::format("on {} {}", request.toolkit.version.text(), how);
      return;
    }
  }
}

/// Where it is the assembler that fails, the ptx route shows what it was given.
std::string ptx_of_failing_side(const BugFacts& facts) {
  const BugReportRequest& request = facts.request;
  if (!facts.failing.code.ptx.empty() || request.target.route != Route::cubin) {
    return facts.failing.code.ptx;
  }
  const Limits limits{request.test_case.timeout_seconds.value_or(request.timeout_seconds),
                      request.compile_mebibytes * mebibyte};
  return Compiler(request.toolkit).compile(request.test_case, {request.target.arch}, limits).ptx;
}

/// Adds files to the folder, and never in the place of one of the case's.
class Writer {
 public:
  explicit Writer(const BugReportRequest& request) : folder_(request.folder) {
    const Case& test_case = request.test_case;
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

}  // namespace

BugReport write_bug_report(const BugReportRequest& request) {
  if (!is_failure(request.failing.verdict.status)) {
    throw Error("{} is `{}` on {}, so there is no bug to report", request.test_case.name,
                name_of(request.failing.verdict.status), request.toolkit.version.text());
  }
  const Matrix row = row_for(request, request.test_case, request.target);
  std::vector<Probe> probes = scan_releases(request, row);
  const auto own = std::ranges::find_if(
      probes, [&](const Probe& probe) { return probe.toolkit.version == request.toolkit.version; });
  BugFacts facts{request};
  facts.was_repeated = shows_same_fault(request.failing.verdict, own->result.verdict);
  if (!facts.was_repeated) {
    own->result.verdict = request.failing.verdict;
  }
  facts.failing = *own;
  std::ranges::transform(probes, std::back_inserter(facts.releases), &Probe::result);
  if (const Probe* passing = nearest_pass(probes, own - probes.begin())) {
    facts.passing = *passing;
    facts.passing_how = "on " + passing->toolkit.version.text();
  } else {
    find_passing_variation(facts);
  }

  const std::string failing_ptx = ptx_of_failing_side(facts);
  const std::string passing_ptx = facts.passing ? facts.passing->code.ptx : "";
  if (!failing_ptx.empty() && !passing_ptx.empty()) {
    facts.diff = diff_ptx(passing_ptx, failing_ptx);
  }
  facts.standalone =
      make_standalone(row, facts.failing, facts.passing ? &facts.passing->result.verdict : nullptr);

  Writer writer(request);
  facts.failing_ptx_file = writer.add("failing.ptx", failing_ptx);
  facts.passing_ptx_file = writer.add("passing.ptx", passing_ptx);
  if (!facts.diff.empty()) {
    facts.diff_file =
        writer.add("ptx.diff", fmt::format("--- {}\n+++ {}\n{}", facts.passing_ptx_file,
                                           facts.failing_ptx_file, facts.diff));
  }
  facts.standalone_file = writer.add("standalone.cpp", facts.standalone.source);
  writer.add("report.md", format_bug_report(facts));
  std::ranges::rotate(writer.files, writer.files.end() - 1);
  return {writer.files, affected_releases(facts)};
}

}  // namespace kerndiff
