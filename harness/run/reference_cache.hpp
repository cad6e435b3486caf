#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "reference/reference.hpp"

namespace kerndiff {

/// A case's side of a launch: what goes in, and what should come out.
struct Prepared {
  std::vector<Buffer> inputs;
  Expectation expectation;
};

/// Prepares one case once for all its toolkits and drivers. Several threads may use it at once.
class ReferenceCache {
 public:
  const Prepared& get(const Case& test_case, const HostSettings& settings);

  /// Frees everything. No `get` may be in use.
  void clear() { entries_.clear(); }

 private:
  struct Entry {
    std::mutex mutex;
    std::optional<Prepared> prepared;
  };

  std::mutex mutex_;
  /// By arch and entry, since a host build depends on both.
  std::map<std::pair<std::string, std::string>, Entry> entries_;
};

}  // namespace kerndiff
