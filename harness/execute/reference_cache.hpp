#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "harness/execute/supplier.hpp"

namespace kerndiff {

/// A case's side of a launch: what goes in, and what should come out.
struct Prepared {
  std::vector<Buffer> inputs;
  Expectation expectation;
  /// The result of each job, if a reference toolkit gave no expectation.
  std::optional<Verdict> obstacle;
};

/// What tells one case's expectations apart. A host build depends on the arch and the entry, and
/// stated results on nothing.
std::string expectation_key(const Case& test_case, const Job& job, const std::string& entry);

/// The reference that the manifest calls for, if the host can build what it must.
Reference reference_of(const Case& test_case);

/// Puts the manifest's `prints` in the place of what the reference printed.
void apply_stated_prints(const Case& test_case, Expectation& expectation);

/// Prepares one case once for all its toolkits and drivers. Several threads may use it at once.
class ReferenceCache {
 public:
  const Prepared& get(const Supplier& supplier, const Case& test_case, const Job& job,
                      const std::string& entry);

  /// Calls `prepare` for the first to ask for this key.
  const Prepared& get(const std::string& key, const std::function<Prepared()>& prepare);

  /// Frees everything. No `get` may be in use.
  void clear() { slots_.clear(); }

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<Prepared> prepared;
  };

  std::mutex mutex_;
  std::map<std::string, Slot> slots_;
};

}  // namespace kerndiff
