#pragma once

#include <span>

#include "harness/execute/memo.hpp"
#include "harness/execute/setting.hpp"
#include "harness/model/execution.hpp"
#include "harness/model/script.hpp"

namespace kerndiff {

/// Runs equal PTX once on the emulator, whose results depend on nothing else of a toolkit. Several
/// threads may use it at once.
class LaunchCache {
 public:
  explicit LaunchCache(std::size_t capacity) : executions_(capacity) {}

  struct Request {
    const Case& test_case;
    const Setting& setting;
    const Symbols& symbols;
    std::span<const Buffer> inputs;
    std::string_view ptx;
  };

  /// `launch` must emulate in the same way at every call. A launch that had anything to say is not
  /// shared, since its words name lines of its own PTX. Nor is one shared with PTX that `load`
  /// refuses, as it may for its `.version` alone.
  Execution get(const Request& request, const std::function<Execution()>& launch,
                const std::function<Execution()>& load);

  /// Drops the values whose keys start so.
  void forget(const std::string& prefix) { executions_.forget(prefix); }

 private:
  Memo<Execution> executions_;
};

}  // namespace kerndiff
