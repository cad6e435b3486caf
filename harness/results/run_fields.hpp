#pragma once

// All of results.json around the results.

#include <map>
#include <string>
#include <vector>

#include "harness/results/result_fields.hpp"
#include "harness/results/results_file.hpp"
#include "harness/support/version.hpp"

namespace kerndiff::records {

template <class Io>
void fields(Io& io, Of<Io, CostChange>& cost) {
  io.required("measure", cost.measure);
  io.required("from", cost.from, WrittenAs{as_number});
  io.required("to", cost.to, WrittenAs{as_number});
}

template <class Io>
void fields(Io& io, Of<Io, OtherCode>& code) {
  io.required("from", code.from);
  io.required("to", code.to);
  io("against_baseline", code.is_against_baseline);
  io("between_drivers", code.is_between_drivers);
  io("cases", code.cases);
}

template <class Io>
void fields(Io& io, Of<Io, Change>& change) {
  if constexpr (Io::is_reading) {
    change.from_status = change.to_status = std::nullopt;
  }
  fields(io, change.key);
  io.required("from", change.from);
  io.required("to", change.to);
  io.required("change", change.kind);
  io("from_status", change.from_status);
  io("to_status", change.to_status);
  io("from_messages", change.from_messages);
  io("to_messages", change.to_messages);
  io("reason", change.reason);
  io("against_baseline", change.is_against_baseline);
  io("worse", change.is_worse);
  io("between_drivers", change.is_between_drivers);
  io("costs", change.costs);
  io("drift", change.drifted, [](Io& drift, auto& output) {
    drift("output", output.name);
    // The figures repeat those of the change's result, which a reader takes them from.
    if constexpr (!Io::is_reading) {
      fields(drift, *output.accuracy->drift, output.type);
    }
  });
}

inline constexpr Conversion as_values_by_axis{
    [](const std::vector<Condition>& conditions) {
      OrderedJson object;
      for (const auto& [axis, values] : conditions) {
        object[axis] = values;
      }
      return object;
    },
    [](const Json& object) {
      using ValuesByAxis = std::map<std::string, std::vector<std::string>>;
      std::vector<Condition> conditions;
      for (const auto& [axis, values] : object.get<ValuesByAxis>()) {
        conditions.push_back({axis, values});
      }
      return conditions;
    }};

template <class Io>
void fields(Io& io, Of<Io, Decider>& decider) {
  fields(io, decider.key);
  io.required("failing", decider.failing);
  io.required("passing", decider.passing);
  io.or_null("fails_when", decider.conditions, as_values_by_axis);
}

template <class Io>
void fields(Io& io, Of<Io, ToolkitRecord>& toolkit) {
  io.required("version", toolkit.version);
  io("origin", toolkit.origin);
  io("loaded_files", toolkit.loaded_files);
  io("include_folders", toolkit.include_folders);
  io("file_hashes", toolkit.file_hashes);
}

template <class Io>
void fields(Io& io, Of<Io, DriverRecord>& driver) {
  io.required("name", driver.name);
  io.required("device", driver.device);
  io("emulated", driver.is_emulated);
  io("cuda_version", driver.cuda_release);
  io("loaded_file", driver.loaded_file);
  io.or_null("file_hash", driver.file_hash);
  io.or_null("arch", driver.arch);
  io("ordinals", driver.ordinals);
  io("fallback", driver.is_fallback);
  io.or_null("driver_version", driver.version);
  io.or_null("kernel_module_version", driver.kernel_module_version);
  io.or_null("jit_file", driver.jit_file);
  io.or_null("jit_file_hash", driver.jit_file_hash);
  if constexpr (Io::is_reading) {
    if (!io.has("driver_version") && !driver.is_emulated) {
      driver.version = driver_version_in(driver.loaded_file);
    }
  }
}

template <class Io>
void fields(Io& io, Of<Io, DriverUpgrade>& upgrade) {
  io.required("driver", upgrade.name);
  io.required("from", upgrade.from);
  io.required("to", upgrade.to);
}

template <class Io>
void fields(Io& io, Of<Io, BaselineRecord>& baseline) {
  io.required("folder", baseline.folder);
  io.or_null("started", baseline.started);
  io("driver_upgrades", baseline.upgrades);
}

template <class Io>
void fields(Io& io, Of<Io, Shard>& shard) {
  io.required("index", shard.index);
  io.required("count", shard.count);
  if (Io::is_reading &&
      (shard.index < 1 || shard.index > shard.count || shard.count > most_shards)) {
    throw Error("there is no shard {}", shard.text());
  }
}

template <class Io>
void fields(Io& io, Of<Io, Conclusion>& conclusion) {
  auto status = static_cast<unsigned>(conclusion.exit_status);
  io.required("exit_status", status);
  if constexpr (Io::is_reading) {
    if (status > static_cast<unsigned>(ExitStatus::broken)) {
      throw Error("there is no exit status {}", status);
    }
    conclusion.exit_status = static_cast<ExitStatus>(status);
  }
  io.required("reason", conclusion.reason);
}

template <class Io>
void fields(Io& io, Of<Io, RunRecord>& run) {
  io.derived("format", [] { return results_format; });
  io("kerndiff", run.kerndiff);
  io.or_null("started", run.started);
  io.or_null("processor", run.processor);
  io("conclusion", run.conclusion);
  io("baseline", run.baseline);
  io("plan", run.plan);
  io("shard", run.shard);
  io("missing_shards", run.missing_shards);
  io("toolkits", run.toolkits);
  io("drivers", run.drivers);
  io("results", run.results);
  io("changes", run.changes);
  io("same_ptx_other_code", run.other_code);
  io("deciding_parameters", run.deciders);
}

}  // namespace kerndiff::records
