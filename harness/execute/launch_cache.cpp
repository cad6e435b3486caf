#include "harness/execute/launch_cache.hpp"

#include <fmt/ranges.h>

#include "harness/execute/cache.hpp"
#include "harness/ptx/digest.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {

Execution LaunchCache::get(const Request& request, const std::function<Execution()>& launch,
                           const std::function<Execution()>& load) {
  const auto& [test_case, setting, symbols, inputs, ptx] = request;
  std::string detail =
      fmt::format("launch {} {} {} {} {}", setting.driver.name, setting.target.arch,
                  ptx_digest(ptx), symbols.kernels, symbols.variables);
  for (const Buffer& input : inputs) {
    detail += digest(input.bytes);
  }
  bool is_own = false;
  const auto execution = executions_.get(reference_key(test_case, setting, detail), [&] {
    is_own = true;
    return launch();
  });
  const bool is_silent =
      !execution->failure && execution->hazard.empty() && execution->unspecified.empty();
  return is_own || (is_silent && !load().failure) ? *execution : launch();
}

}  // namespace kerndiff
