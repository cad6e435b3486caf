#include "harness/execute/reference_cache.hpp"

#include <fmt/ranges.h>
#include <algorithm>

#include "harness/case/inputs.hpp"
#include "harness/case/source.hpp"
#include "harness/judge/poison.hpp"
#include "harness/judge/printing.hpp"
#include "harness/support/error.hpp"
#include "reference/host/host.hpp"

namespace kerndiff {
namespace {

/// Whether the lines that it states are all that the case has to show.
bool only_prints(const Case& test_case) {
  return test_case.prints && needs_host_build(test_case) &&
         (!uses_only(test_case, Language::cuda) ||
          std::ranges::all_of(test_case.buffers, &BufferSpec::by_value));
}

/// What a host build depends on, besides the case.
std::string host_detail(const Setting& setting, const Symbols& symbols) {
  return fmt::format("{} {} {} {}", setting.target.arch, symbols.kernels, symbols.variables,
                     symbols.clusters);
}

}  // namespace

Reference reference_of(const Case& test_case) {
  if (!test_case.reference_toolkit.empty()) {
    return Reference::toolkit;
  }
  if (!test_case.recorded_on.empty()) {
    return Reference::recorded;
  }
  if (needs_host_build(test_case)) {
    return only_prints(test_case) ? Reference::listed : Reference::host;
  }
  const bool has_expression = std::ranges::any_of(test_case.buffers, [](const BufferSpec& one) {
    return one.states_result() && !one.expected;
  });
  return has_expression ? Reference::exact : Reference::listed;
}

void apply_stated_prints(const Case& test_case, Expectation& expectation) {
  if (test_case.prints) {
    expectation.printed = stated_printout(*test_case.prints);
  } else if (test_case.may_print_anything) {
    expectation.printed.reset();
  }
}

ReferenceCache::ReferenceCache(const ExecutorOptions& options)
    : options_(options),
      vectors_(options.keeps_everything ? unlimited : std::size_t{2} * options.threads),
      host_runs_(options.keeps_everything ? 0 : options.threads) {}

ReferenceCache::Shared ReferenceCache::on_cpu(const Case& test_case, const Setting& setting,
                                              const Symbols& symbols) {
  const bool asks_host = needs_host_build(test_case) || test_case.expect;
  return get(reference_key(test_case, setting, asks_host ? host_detail(setting, symbols) : ""),
             [&] {
               TestVector made{make_inputs(test_case)};
               if (test_case.expect) {
                 made.expectation = expect_error(test_case, setting, symbols, made.inputs);
               } else {
                 made.expectation = expect_result(test_case, setting, symbols, made.inputs);
                 make_poison_wrong(test_case, made.expectation, made.inputs);
               }
               return made;
             });
}

/// The manifest says all that such a case needs, so a host that cannot build it is no obstacle.
Expectation ReferenceCache::expect_error(const Case& test_case, const Setting& setting,
                                         const Symbols& symbols, std::span<const Buffer> inputs) {
  if (test_case.expect->error_class == ErrorClass::launch) {
    return Expectation::none(ReferenceProblem::Kind::cannot_run, "the host build is not asked");
  }
  try {
    return on_host(test_case, setting, symbols, inputs);
  } catch (const Error& error) {
    return Expectation::none(ReferenceProblem::Kind::cannot_run, error.what());
  }
}

Expectation ReferenceCache::expect_result(const Case& test_case, const Setting& setting,
                                          const Symbols& symbols, std::span<const Buffer> inputs) {
  Expectation expectation;
  if (only_prints(test_case)) {
    for (const Buffer& input : inputs) {
      expectation.buffers.push_back({input});
    }
  } else {
    expectation = needs_host_build(test_case) ? on_host(test_case, setting, symbols, inputs)
                                              : stated(test_case, setting, inputs);
  }
  apply_stated_prints(test_case, expectation);
  return expectation;
}

Expectation ReferenceCache::stated(const Case& test_case, const Setting& setting,
                                   std::span<const Buffer> inputs) const {
  return options_.disk.get<Expectation>(reference_key(test_case, setting, ""),
                                        [&] { return make_expectation(test_case, inputs, {}); });
}

Expectation ReferenceCache::on_host(const Case& test_case, const Setting& setting,
                                    const Symbols& symbols, std::span<const Buffer> inputs) {
  const std::string key = reference_key(test_case, setting, host_detail(setting, symbols));
  return *host_runs_.get(key, [&] {
    return options_.disk.get<Expectation>(key, [&] {
      return run_on_host(test_case, inputs, host_settings(test_case, setting, symbols));
    });
  });
}

HostSettings ReferenceCache::host_settings(const Case& test_case, const Setting& setting,
                                           const Symbols& symbols) const {
  return {.symbols = symbols,
          .arch = setting.target.arch,
          .limits = setting.limits.for_run(test_case),
          .cache = options_.host_cache};
}

void ReferenceCache::forget(const std::string& prefix) {
  vectors_.forget(prefix);
  host_runs_.forget(prefix);
}

}  // namespace kerndiff
