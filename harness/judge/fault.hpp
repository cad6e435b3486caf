#pragma once

// How a case failed, and what each part of kerndiff takes to be "the same" failure.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "harness/model/result.hpp"

namespace kerndiff {

/// What was wrong with a case that failed without an error.
enum class Wrong { values, printed, outcome };

constexpr auto names_of(Wrong /*tag*/) {
  return std::to_array<std::string_view>({"values", "printed", "outcome"});
}

/// The coarsest account of a failure, on which all the policies below build.
struct FaultKind {
  Status status = Status::pass;
  /// The class of a reported error, or the stage of a crash or a timeout.
  std::variant<Wrong, ErrorClass, Stage> what = Wrong::outcome;

  /// "values", "illegal-address" or "compile".
  std::string_view name() const;
  /// "fail values", "fail illegal-address" or "crash compile". Signatures begin with it.
  std::string text() const;

  bool operator==(const FaultKind&) const = default;
};

/// The part of a verdict that says how the case failed, in a form that can be compared.
///
/// A kernel that writes two wrong elements of `out` has the kind "fail values" and `out` among its
/// wrong outputs. A source that NVRTC rejects has the kind "fail compile", the error, and that
/// error's identity. Whether two faults are the same depends on who asks, so there is no
/// operator==: use one of the policies below.
struct Fault {
  FaultKind kind;
  /// It has the stage, the class and the place. A pass has one too if the case expects it.
  std::optional<Failure> error;
  /// Equal for the same error, whatever its paths and made-up names. Empty without an error.
  std::string identity;
  /// False for a result that was stored before there were identities.
  bool has_identity = true;
  /// Those with mismatches, each with its first wrong elements and its worst.
  std::vector<Output> wrong_outputs;
  std::optional<Printed> wrong_printout;
  /// The verdict's. It tells faults apart only where nothing above does.
  std::string reason;
  std::optional<Reference> reference;

  bool exists() const { return is_failure(kind.status); }

  /// Whether all that is wrong are floats that a small tolerance would accept.
  bool is_near_miss() const;
};

/// It takes any verdict. The fault of one that is no failure does not exist().
Fault fault_of(const Verdict& verdict);

/// Also true if neither has an error.
bool has_same_error(const Fault& one, const Fault& other);

// The policies, roughly from the strictest to the loosest. They differ on purpose.

/// For known failures: the kind, and a digest of the very error or wrong values, as in
/// "fail values 3f2a9c1d7b10". Users' files hold these, so a signature must never change.
/// It is empty for a verdict that is no failure.
std::string signature_of(const Verdict& verdict);

/// For `bisect` and bug reports. Releases differ in their wording and in the garbage that they
/// compute, so errors may instead share a line of the case, and wrong values need share only one
/// element.
bool is_same_across_releases(const Fault& one, const Fault& other);

/// For `reduce` and `blame`, which edit the case or its setting. An error may move to another
/// line. Any element of a buffer that was wrong may be wrong, unless it is now unwritten or only
/// nearly wrong, or the reference has become weaker.
bool is_kept_after_edit(const Fault& original, const Fault& edited);

/// For baselines. A reworded error and other wrong bits are accepted, but more wrong values and a
/// much larger error are not.
bool is_no_worse_than(const Fault& newer, const Fault& older);

/// For retries of one result: the same status and the same error. Wrong values may vary.
bool recurs(const Fault& first, const Fault& again);

/// For reports, which show the results of one cause together. It is equal for the same error, or
/// for wrong values in the same outputs.
std::string cause_of(const Fault& fault);

/// For `fuzz`, where the programs differ: the kind, and a compiler's message without the words
/// that hold numbers. Records of campaigns hold these.
std::string symptom_of(const Fault& fault);

/// Whether the case failed before there was code to load.
bool fails_to_compile(const Verdict& verdict);

/// Whether `verdict` shows that a case gets past the place where it gave `failing`.
bool is_free_of(const Verdict& failing, const Verdict& verdict);

}  // namespace kerndiff
