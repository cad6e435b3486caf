#pragma once

// Gives a snapshot the names and types of the kernel's source, which makes it a case.

#include <map>

#include "harness/capture/snapshot.hpp"
#include "harness/scaffold/prober.hpp"

namespace kerndiff::capture {

struct CaseLayout {
  Case test_case;
  /// One of each for each buffer.
  std::vector<Slot> slots;
  /// Its position in the snapshot, or nothing for a value.
  std::vector<std::optional<std::size_t>> blocks;

  bool stores_pointers() const;
};

/// What the source says of one kernel's parameters and variables.
class Signature {
 public:
  /// Where the source is silent, as for `void*` or an address in an integer, `recorded` decides.
  Signature(const Prober& prober, const Case& bare, const Snapshot& recorded);

  /// The members of the parameters, in order.
  const std::vector<Slot>& members() const { return members_; }

  /// A block that no pointer leads to is left out, and so is a variable that no manifest can set.
  CaseLayout lay_out(const Snapshot& snapshot) const;

  struct Variable {
    /// As a manifest names it.
    std::string name;
    Slot slot;
  };

 private:
  const Case& bare_;
  std::vector<Slot> members_;
  /// By their recorded symbols.
  std::map<std::string, Variable> variables_;
};

/// Whether the source does not say what a buffer holds.
bool is_untyped(const Slot& slot);

}  // namespace kerndiff::capture
