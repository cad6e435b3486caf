#include "harness/triage/bench.hpp"

#include <re2/re2.h>

#include "harness/case/inputs.hpp"
#include "harness/case/manifest_writer.hpp"
#include "harness/case/source.hpp"
#include "harness/execute/pipeline.hpp"
#include "harness/jit/signature.hpp"
#include "harness/judge/signature.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/triage/fault_match.hpp"
#include "reference/host/host.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t compilations_kept = 8;

Case with_options_of(const Setting& setting, Case test_case) {
  test_case.program.options.insert(test_case.program.options.end(), setting.options.begin(),
                                   setting.options.end());
  return test_case;
}

class BenchSupplier : public Supplier {
 public:
  BenchSupplier(Bench& bench, const Case& test_case, const Setting& setting)
      : bench_(bench), case_(test_case), setting_(setting) {}

  std::optional<Compilation> compile(const Job& /*job*/, Build build) const override {
    return bench_.compile(case_, setting_, build);
  }

  std::optional<Compilation> compile_reference(const Job& /*job*/, Build build) const override {
    return bench_.compile_reference(case_, setting_, build);
  }

  std::optional<OtherRelease> compile_elsewhere(const Job& /*job*/) const override {
    return unoptimised_elsewhere(with_options_of(setting_, case_), setting_.target,
                                 bench_.limits.for_compiles(), setting_.compiler->toolkit().version,
                                 {});
  }

  Compilation assemble(const Job& /*job*/, const std::string& ptx) const override {
    return setting_.compiler->assemble(with_options_of(setting_, case_), setting_.target.arch, ptx,
                                       bench_.limits.for_compiles());
  }

  Expectation expect(const Job& /*job*/, const std::string& /*entry*/,
                     std::span<const Buffer> inputs) const override {
    const HostSettings settings = bench_.host_settings(case_, setting_);
    return case_.expect || needs_host_build(case_) ? bench_.on_host(case_, settings)
                                                   : make_expectation(case_, inputs, settings);
  }

  std::vector<ToolkitRecord> toolkits() const override { return {}; }

 private:
  Bench& bench_;
  const Case& case_;
  const Setting& setting_;
};

/// All that a compile depends on.
std::string key_of(const Case& test_case, const Setting& setting, Build build) {
  std::vector<std::string> parts{setting.compiler->toolkit().nvrtc,
                                 setting.target.arch,
                                 std::string(name_of(setting.target.route)),
                                 std::to_string(static_cast<int>(build)),
                                 test_case.kernel,
                                 join(test_case.program.options, "\n"),
                                 join(test_case.program.link_options, "\n")};
  for (const std::vector<std::string>& options : test_case.program.after) {
    parts.push_back("after " + join(options, "\n"));
  }
  parts.insert(parts.end(), test_case.program.include_folders.begin(),
               test_case.program.include_folders.end());
  for (const Source& source : test_case.program.sources) {
    parts.insert(parts.end(), {source.path, source.text});
  }
  return digest(join(parts, std::string(1, '\0')));
}

std::string identity_without_place(const Failure& failure) {
  static const RE2 place(R"(^\S+:\d+:)");
  Verdict verdict{.error = failure};
  RE2::Replace(&verdict.error->message, place, "kernel:0:");
  if (verdict.error->cause) {
    verdict.error->cause->line = 0;
    verdict.error->cause->file.clear();
  }
  return error_identity(verdict);
}

bool is_wrong_alike(const Output& before, const Output& now) {
  const auto leaves_unwritten = [](const Output& output) {
    return output.worst->never_written ||
           std::ranges::any_of(output.first_mismatches, &Element::never_written);
  };
  return before.name == now.name && before.mismatches > 0 && now.mismatches > 0 &&
         (leaves_unwritten(before) || !leaves_unwritten(now));
}

}  // namespace

Setting Setting::emulated(const Driver& emulator) const {
  return {compiler,
          emulator,
          {target.arch, target.route == Route::cubin ? Route::ptx : target.route},
          options};
}

Compilation Bench::compile(const Case& test_case, const Setting& setting, Build build) {
  const Case whole = with_options_of(setting, test_case);
  const std::string key = key_of(whole, setting, build);
  if (const auto found = compilations_.find(key); found != compilations_.end()) {
    return found->second;
  }
  if (compilations_.size() == compilations_kept) {
    compilations_.clear();
  }
  return compilations_[key] =
             setting.compiler->compile(whole, setting.target, limits.for_compiles(), build);
}

Compilation Bench::compile_reference(const Case& test_case, const Setting& setting, Build build) {
  if (!reference_compiler_ ||
      reference_compiler_->toolkit().version.text() != test_case.reference_toolkit) {
    reference_compiler_ = std::make_shared<const Compiler>(
        find_reference_toolkit(test_case, std::array{setting.compiler->toolkit()}));
  }
  return compile(without_option_set(test_case),
                 {reference_compiler_, setting.driver, setting.target}, build);
}

Verdict Bench::judge(const Case& test_case, const Setting& setting) {
  Matrix matrix{.cases = {test_case}, .toolkits = {setting.compiler->toolkit()}};
  matrix.cases[0].option_set_size += setting.options.size();
  matrix.cases[0].timeout_seconds = limits.run_seconds;
  const Job job{.target = setting.target};
  const BenchSupplier supplier(*this, test_case, setting);
  ReferenceCache references;
  return Pipeline(matrix, job, supplier, references).run_on(devices_of(setting.driver));
}

std::optional<Execution> Bench::execute(const Case& test_case, const Setting& setting,
                                        Build build) {
  const Compilation code = compile(test_case, setting, build);
  const std::string entry = choose_kernel(test_case, kernels_in(code.ptx), code.entry).symbol;
  if (code.failure || entry.empty() || !test_case.launches()) {
    return std::nullopt;
  }
  const bool is_emulator = setting.driver.device.is_emulator;
  const KernelLaunch launch = launch_of(test_case, make_inputs(test_case), setting.driver);
  return devices_of(setting.driver).use([&](Device& device) {
    return device.run({code.image_for(is_emulator), entry, {.finds_hazards = true}}, launch,
                      {limits.run_seconds});
  });
}

HostSettings Bench::host_settings(const Case& test_case, const Setting& setting) {
  const Compilation code = compile(test_case, setting);
  const KernelChoice kernel = choose_kernel(test_case, kernels_in(code.ptx), code.entry);
  return {.entry = code.failure || !kernel.problem.empty() ? "" : kernel.symbol,
          .arch = setting.target.arch,
          .limits = {limits.run_seconds},
          .cache = host_cache_};
}

Expectation Bench::on_host(const Case& test_case, const HostSettings& settings) {
  std::string key = manifest_text(test_case) + settings.arch + settings.entry;
  for (const Source& source : test_case.program.sources) {
    key += digest(source.text);
  }
  if (key != host_key_) {
    host_result_ = run_on_host(test_case, make_inputs(test_case), settings);
    host_key_ = std::move(key);
  }
  return host_result_;
}

DevicePool& Bench::devices_of(const Driver& driver) {
  return devices_.try_emplace(driver.name + driver.device.name, driver).first->second.pool;
}

Case with_host_as_reference(Case test_case) {
  for (BufferSpec& argument : test_case.buffers) {
    argument.expected.reset();
    argument.reference.clear();
    argument.terms.reset();
  }
  test_case.prints.reset();
  test_case.reference_toolkit.clear();
  return test_case;
}

bool is_free_of(const Verdict& fault, const Verdict& verdict) {
  return verdict.status == Status::pass ||
         (fails_to_compile(fault) && verdict.status == Status::skip && verdict.verified);
}

bool keeps_fault(const Verdict& original, const Verdict& verdict) {
  if (!is_failure(verdict.status) || fault_kind(original) != fault_kind(verdict) ||
      (is_weak(verdict.reference) && !is_weak(original.reference) && original.reference)) {
    return false;
  }
  if (original.error) {
    return identity_without_place(*original.error) == identity_without_place(*verdict.error);
  }
  if (is_near_miss(verdict) && !is_near_miss(original)) {
    return false;
  }
  return !std::ranges::any_of(original.outputs, &Output::mismatches) ||
         std::ranges::any_of(verdict.outputs, [&](const Output& now) {
           return std::ranges::any_of(
               original.outputs, [&](const Output& before) { return is_wrong_alike(before, now); });
         });
}

bool is_near_miss(const Verdict& verdict) {
  return std::ranges::any_of(verdict.outputs, &Output::mismatches) &&
         std::ranges::all_of(verdict.outputs, [](const Output& output) {
           return output.mismatches == 0 ||
                  (is_float(output.type) && !output.suggestion.empty() && output.max_ulp != 0);
         });
}

}  // namespace kerndiff
