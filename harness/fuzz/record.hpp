#pragma once

// What a campaign has done so far, as its folder keeps it.

#include <map>

#include "harness/fuzz/program.hpp"
#include "harness/fuzz/steering.hpp"
#include "harness/triage/blame/examination.hpp"

namespace kerndiff {

/// Programs that go wrong in the same way.
struct FailureGroup {
  /// That of its folder, and of the manifest in it.
  std::string name;
  /// The number of the first, which the case was made from.
  std::uint64_t program = 0;
  /// That of its programs' symptom.
  std::string label;
  /// What the shrunk program has. Empty if it was not shrunk.
  Names constructs;
  /// The one in which the case was made and blamed.
  std::string setting;
  /// Those in which the shrunk program has the failure, in the campaign's order.
  std::vector<std::string> settings;
  std::uint64_t count = 1;
  /// The case's first line.
  std::string reason;
  Culprit culprit = Culprit::undecided;
  std::string blame;
  /// Describes the known bugs that it resembles, or is empty.
  std::string known_bug;

  /// Whether blame has failed to clear the toolkit and the driver.
  bool is_finding() const {
    return culprit == Culprit::nvvm || culprit == Culprit::ptxas || culprit == Culprit::undecided;
  }
};

/// Programs that neither passed nor failed in some setting, for one reason.
struct UndecidedPrograms {
  std::uint64_t count = 0;
  std::uint64_t first = 0;
};

struct FuzzRecord {
  // A campaign is resumed only if these four, `family` and `without` are the same.
  std::uint64_t seed = 0;
  std::string shard;
  /// Differs between builds that make other programs of a seed.
  std::string generator;
  std::vector<std::string> settings;

  /// All the shard's programs before this one are done.
  std::uint64_t next_program = 0;
  std::uint64_t programs = 0;
  double seconds = 0;
  /// A program counts under its first reason.
  std::map<std::string, UndecidedPrograms> undecided;
  std::vector<FailureGroup> groups;
  Family family = Family::cuda;
  Names without;
  /// Of the programs of whole batches that passed everywhere, since relatives of the others would
  /// fail alike.
  FormSightings forms;

  std::uint64_t count_findings() const;
  /// Whether more than 5% of the programs were undecided or ruled out.
  bool proves_too_little() const;
  bool has_failed() const { return count_findings() > 0 || proves_too_little(); }
};

void write_fuzz_record(const FuzzRecord& record, const Path& file);

/// Throws "FILE: KEY: CAUSE".
FuzzRecord read_fuzz_record(const Path& file);

}  // namespace kerndiff
