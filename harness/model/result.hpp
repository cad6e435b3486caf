#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/coverage.hpp"
#include "harness/model/failure.hpp"
#include "harness/model/measurements.hpp"
#include "harness/model/printout.hpp"

namespace kerndiff {

enum class Status { pass, fail, crash, timeout, skip, inconclusive, error };

constexpr auto names_of(Status /*tag*/) {
  return std::to_array<std::string_view>(
      {"pass", "fail", "crash", "timeout", "skip", "inconclusive", "error"});
}

/// Whether the status counts against the toolkit or the driver.
constexpr bool is_failure(Status status) {
  return status == Status::fail || status == Status::crash || status == Status::timeout;
}

/// Whether the result says anything about a toolkit or a driver.
constexpr bool is_decided(Status status) {
  return status == Status::pass || is_failure(status);
}

/// Whether a report shows the result on its own, and the run keeps its code and log.
constexpr bool needs_a_look(Status status) {
  return status != Status::pass && status != Status::skip;
}

/// How far the check went.
enum class Verified { compile, run };

constexpr auto names_of(Verified /*tag*/) {
  return std::to_array<std::string_view>({"compile", "run"});
}

/// What a launch's outputs were compared with.
enum class Reference { listed, exact, host, unoptimised, toolkit, recorded };
constexpr auto names_of(Reference /*tag*/) {
  return std::to_array<std::string_view>(
      {"listed", "exact", "host", "unoptimised", "toolkit", "recorded"});
}

/// Whether NVIDIA's compiler had a part in the reference, so that both sides may share a bug.
constexpr bool is_weak(std::optional<Reference> reference) {
  return reference >= Reference::unoptimised;
}

/// The freedom of the compiler's that explains why a pass differs from its reference.
enum class Excuse { contraction, fast_math };
constexpr auto names_of(Excuse /*tag*/) {
  return std::to_array<std::string_view>({"contraction", "fast-math"});
}

/// Why a result is a skip.
enum class SkipCause {
  /// The case has no launch to lose, or does not apply to this toolkit, arch or route.
  not_applicable,
  /// The toolkit is the case's reference, and would only be compared with itself.
  own_reference,
  /// The toolkit or the driver kept a case with a launch from running.
  launch_prevented,
  /// Its code is that of an earlier run, and only changed code was to run.
  same_code,
};

enum class Depth { quick, full, exhaustive };

constexpr auto names_of(Depth /*tag*/) {
  return std::to_array<std::string_view>({"quick", "full", "exhaustive"});
}

/// Some of an argument's contents at launch, named like "x[3]".
struct InputExcerpt {
  std::string label;
  Buffer values;
};

/// One element of an output beside its expected value.
struct Element {
  std::size_t index = 0;
  Bits got = 0;
  Bits want = 0;
  /// Nothing if only one of the two is a NaN.
  std::optional<std::uint64_t> ulp;
  bool never_written = false;
  /// For a sum, how far from `want` its terms allow it to be.
  std::optional<double> allowed;
};

struct Accuracy;

struct Output {
  std::string name;
  ScalarType type = ScalarType::u8;
  /// False for a buffer that had to stay as it was, which is listed only if it did not.
  bool is_output = true;
  /// If it is unordered, the elements below have the places that the reference gives them.
  Rule rule;
  std::uint64_t checked = 0;
  std::uint64_t mismatches = 0;
  /// Steps from the expected value: NVIDIA's measure. Nothing if a NaN stands against a number.
  std::optional<std::uint64_t> max_ulp = 0;
  /// ULPs from the exact value, where that is known.
  std::optional<double> max_ulp_exact;
  /// The mismatch that is furthest off, or else the element that is. Nothing if all are equal.
  std::optional<Element> worst;
  std::vector<InputExcerpt> inputs_of_worst;
  std::vector<Element> first_mismatches;
  /// After a near miss, the tolerance that would accept it, as a manifest spells it.
  std::string suggestion;
  std::string digest;
  /// Set for a sweep, whose bounds stand here and not in `rule`.
  std::shared_ptr<const Accuracy> accuracy;
  /// Of unordered records, one that is lacking and one that is too many. Either may be empty.
  Buffer missing;
  Buffer surplus;
  /// The elements that the case ignores, wholly or in part.
  std::uint64_t ignored = 0;
};

/// A line that the kernel printed more or less often than it should.
struct WrongLine {
  std::string text;
  std::uint64_t got = 0;
  std::uint64_t want = 0;
};

/// What a kernel printed, in brief.
struct Printed {
  /// With repeats.
  std::uint64_t line_count = 0;
  /// The first few different lines.
  std::vector<PrintedLine> lines;
  /// Whether it was compared with anything.
  bool is_checked = false;
  bool is_wrong = false;
  /// The first few.
  std::vector<WrongLine> wrong_lines;
  /// Empty unless every run of the same code gives the same.
  std::string digest;
};

/// What was worked out from a result's logs, of which a results file keeps only the start.
struct LogFacts {
  /// Nothing in a file that was written before there were identities.
  std::optional<std::string> error_identity;
  std::optional<std::string> warnings_identity;
  std::size_t different_errors = 0;
  std::size_t different_warnings = 0;
};

/// The judge's conclusion about one case in one setting: a status, and the evidence for it.
///
/// `reason` is for people, as in "out[7] is 222, not 8". Code decides by the other fields: `error`
/// for what stopped the case, `outputs` and `printed` for what it computed, and `verified` and
/// `reference` for how much a pass is worth. A verdict does not know its case or its toolkit; a
/// Result adds those.
struct Verdict {
  Status status = Status::error;
  /// One line, cause first. Empty for a pass with nothing to add.
  std::string reason;
  /// Nothing if not even the compile was checked.
  std::optional<Verified> verified;
  bool approximated = false;
  std::optional<Failure> error;
  std::vector<Output> outputs;
  /// Of the compile and of a refused load: the root cause, the other errors, then the warnings.
  std::vector<Diagnostic> diagnostics;
  /// Nothing if the kernel printed nothing, and was to print nothing.
  std::optional<Printed> printed;
  /// Whether the host build ends with the same error.
  bool is_on_host_too = false;
  /// Which of the case's fresh contexts went wrong, from 1.
  std::optional<unsigned> context;
  /// Set in a verdict that was read from a file.
  std::optional<LogFacts> stored;
  /// Nothing if no launch was compared with a reference.
  std::optional<Reference> reference;
  std::optional<Excuse> excuse;
  /// It means something only for a skip.
  SkipCause skip_cause = SkipCause::not_applicable;
  /// Which of several steps went wrong, from 1.
  std::optional<unsigned> step;
};

/// What a result is about.
/// How the name of a driver starts that is the emulator as one card.
inline constexpr std::string_view card_prefix = "emulator:sm_";

struct ResultKey {
  std::string case_name;
  std::string toolkit;
  std::string driver;
  std::string device;
  std::string arch;
  Route route = Route::ptx;
  std::string option_set{default_option_set};
  /// The driver's own, such as "590.48.01". Empty for the emulator, and if it is not known.
  std::string driver_version;

  auto operator<=>(const ResultKey&) const = default;

  /// What results share if they differ only in their toolkit.
  ResultKey without_toolkit() const {
    ResultKey rest = *this;
    rest.toolkit.clear();
    return rest;
  }

  /// What stands for it along the axis of drivers: its version, or the name of an emulated card.
  const std::string& driver_step() const {
    return driver.starts_with(card_prefix) ? driver : driver_version;
  }

  /// The same for the driver.
  ResultKey without_driver() const {
    ResultKey rest = *this;
    rest.driver.clear();
    rest.driver_version.clear();
    return rest;
  }
};

/// How a further try of an unexpected result ended.
struct Rerun {
  Status status = Status::pass;
  std::string reason;
  /// Whether it ended in another way than the first.
  bool differs = false;
};

/// The PTX with which a failing case passes.
struct PassingCode {
  /// The toolkit that made it.
  std::string toolkit;
  /// Relative to the output folder, or absolute.
  std::string path;
};

/// One cell of a run's matrix: a verdict, what it is about, and how to get it again.
///
/// The key might say "faults/mul24_widen on 13.1.80, for sm_100, by the ptx route, on the
/// emulator". The executor gives the verdict. The run then adds the files that it kept and any
/// retries, and says whether a failure is known or is in the baseline too. results.json is a list
/// of these, and every report is made from them.
struct Result {
  ResultKey key;
  Depth depth = Depth::quick;
  std::string case_hash;
  Verdict verdict;
  /// The command that gives this result again.
  std::vector<std::string> repeat;
  /// The code and log that were kept, relative to the output folder.
  std::vector<std::string> artifacts;
  /// The toolkit whose identical code ran in this one's place, or empty.
  std::string same_code_as;
  std::vector<AxisValue> parameters;
  /// By the name of each argument that has a seeded generator.
  std::map<std::string, std::uint64_t> seeds;
  /// The case's sources, kept like the artifacts.
  std::vector<std::string> sources;
  std::optional<PassingCode> passing_code;
  /// The verdict is the first try's.
  std::vector<Rerun> reruns;
  /// The release whose output stood in for a reference, or empty.
  std::string reference_toolkit;
  /// The launch's buffers as .npy files, kept like the artifacts.
  std::vector<std::string> buffers;

  /// The reason of the known failure that this is, or empty.
  std::string known;
  /// Names the known failure that should have happened here and did not, or is empty.
  std::string stale;
  /// Whether the baseline has this failure too.
  bool is_as_in_baseline = false;
  /// As in a Compilation.
  std::map<std::string, std::string> headers;
  /// Describes the built-in known bug that this failure matches, or is empty.
  std::string known_bug;

  Measurements measurements;
  /// Each is the same for code that differs only in banners, made-up names and debug data, and is
  /// empty if there is no such code.
  std::string ptx_digest;
  std::string code_digest;
  /// Of a launch on the emulator. It has lines only if it is low, and then those of the sources.
  std::optional<Coverage> coverage;

  bool is_flaky() const { return std::ranges::any_of(reruns, &Rerun::differs); }

  /// Whether it makes a run fail.
  bool is_unexpected() const {
    return is_flaky() || (is_failure(verdict.status) && known.empty() && !is_as_in_baseline);
  }

  /// The case's name without its parameters.
  std::string stem() const {
    std::size_t size = key.case_name.size();
    for (const AxisValue& parameter : parameters) {
      size -= parameter.axis.size() + parameter.value.size() + 2;
    }
    return key.case_name.substr(0, size);
  }
};

/// How far a sweep has come.
struct SweepProgress {
  std::string_view case_name;
  /// From 0 to 1.
  double share_done = 0;
  double seconds_taken = 0;
  /// What an earlier run had done, in no part of those seconds.
  double share_resumed = 0;
};

}  // namespace kerndiff
