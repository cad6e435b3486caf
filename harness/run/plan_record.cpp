#include "harness/run/plan_record.hpp"

#include <fmt/chrono.h>

#include <fstream>
#include <set>

#include "harness/case/headers.hpp"
#include "harness/device/driver_names.hpp"
#include "harness/results/merge.hpp"
#include "harness/results/scope_field.hpp"
#include "harness/support/file_digest.hpp"

namespace kerndiff {
namespace {

using Parts = std::map<std::string, std::string>;

/// In an order that does not depend on the flags', and each once.
template <class Items, class Spell>
std::string listed(const Items& items, Spell spell) {
  std::set<std::string> texts;
  for (const auto& item : items) {
    texts.emplace(std::invoke(spell, item));
  }
  return join(std::vector(texts.begin(), texts.end()), ", ");
}

template <class Items, class Spell>
std::string summed_up(const Items& items, std::string_view noun, Spell spell) {
  return items.empty() ? ""
                       : fmt::format("{} with the digest {}", counted(items.size(), noun),
                                     digest(listed(items, spell)).substr(0, 16));
}

Parts with_set_up(const RunRecord& run) {
  Parts parts = run.plan;
  parts["shard"] = run.shard.text();
  parts["devices"] = listed(run.drivers, &DriverRecord::device);
  for (const DriverRecord& driver : run.drivers) {
    parts["library of driver " + driver.name] = driver.file_hash;
    parts["JIT compiler of driver " + driver.name] = driver.jit_file_hash;
  }
  for (const ToolkitRecord& toolkit : run.toolkits) {
    for (const auto& [path, hash] : toolkit.file_hashes) {
      parts[fmt::format("{} of {}", Path(path).filename().string(), toolkit.version)] = hash;
    }
  }
  return parts;
}

/// A case's hash covers only the headers that its text names outright.
std::string changed_header(std::span<const Result> results, std::span<const Case> cases) {
  std::map<std::string_view, Path> folders;
  for (const Case& test_case : cases) {
    folders[test_case.name] = test_case.source().path.parent_path();
  }
  std::map<Path, std::string> digests;
  for (const Result& result : results) {
    for (const auto& [name, earlier] : result.headers) {
      const Path header = folders[result.key.case_name] / name;
      if (!digests.contains(header)) {
        digests[header] = header_digest(header);
      }
      if (digests[header] != earlier) {
        return fmt::format("the header {} of case {} is not as it was", header.string(),
                           result.key.case_name);
      }
    }
  }
  return {};
}

std::string processor_model() {
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("model name") || line.starts_with("CPU part")) {
      return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
    }
  }
  return {};
}

DriverRecord record_of(const Driver& driver) {
  const DeviceDescription& device = driver.device;
  DriverRecord record{.name = driver.name,
                      .device = device.name,
                      .is_emulated = device.is_emulator,
                      .cuda_release = device.cuda_release(),
                      .loaded_file = device.loaded_file,
                      .file_hash = file_digest(device.loaded_file),
                      .arch = driver.default_arch(),
                      .ordinals = driver.ordinals,
                      .is_fallback = driver.only_compiles() && !driver.name.starts_with(jit_prefix),
                      .version = device.driver_version,
                      .jit_file = device.jit_file,
                      .jit_file_hash = device.jit_file.empty() ? "" : file_digest(device.jit_file)};
  if (!device.is_emulator) {
    std::ifstream("/sys/module/nvidia/version") >> record.kernel_module_version;
  }
  return record;
}

}  // namespace

Parts plan_of(const Matrix& matrix) {
  std::vector<std::string> versions;
  for (const Toolkit& toolkit : matrix.toolkits) {
    versions.push_back(toolkit.version.text());
  }
  std::vector<std::string> cases;
  for (const Case& one : matrix.cases) {
    for (const OptionSet& set : matrix.sets_to_run()) {
      cases.push_back(fmt::format("{} {} {}", one.name, set.name, hash_with(one, set)));
    }
  }
  const auto spell_exclusion = [](const Exclusion& one) {
    return spell_scope(one.scope) + one.reason;
  };
  return {
      {"cases", summed_up(cases, "case", std::identity{})},
      {"toolkits", join(versions, ", ")},
      {"drivers", listed(matrix.drivers, &Driver::name)},
      {"archs", listed(matrix.archs, std::identity{})},
      {"routes", listed(matrix.routes, name_of<Route>)},
      {"option sets", listed(matrix.sets_to_run(), &OptionSet::name)},
      {"exclusions", summed_up(matrix.exclusions, "exclusion", spell_exclusion)},
      {"depth", std::string(name_of(matrix.depth))},
      {"limits", fmt::format("{} s and {} MiB", matrix.timeout_seconds, matrix.compile_mebibytes)},
      {"kerndiff", KERNDIFF_VERSION}};
}

RunRecord start_record(const Matrix& matrix, std::vector<ToolkitRecord> toolkits) {
  RunRecord run{.toolkits = std::move(toolkits),
                .kerndiff = KERNDIFF_VERSION,
                .started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
                .plan = plan_of(matrix),
                .shard = matrix.shard,
                .processor = processor_model()};
  for (const Driver& driver : matrix.drivers) {
    run.drivers.push_back(record_of(driver));
  }
  return run;
}

std::string why_not_resumable(const RunRecord& earlier, const RunRecord& now,
                              std::span<const Case> cases) {
  if (earlier.plan.empty() || !earlier.missing_shards.empty()) {
    return "it does not say what its plan was";
  }
  std::string why = plan_difference(now.plan, earlier.plan);
  why = why.empty() ? plan_difference(with_set_up(now), with_set_up(earlier)) : why;
  return why.empty() ? changed_header(earlier.results, cases) : why;
}

}  // namespace kerndiff
