#include "harness/case/nvcc_targets.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "harness/case/nvcc_command.hpp"

namespace kerndiff {

bool Architecture::runs_on(const Architecture& device) const {
  if (suffix == "a") {
    return number == device.number;
  }
  return number <= device.number && (suffix.empty() || number / 10 == device.number / 10);
}

std::optional<Architecture> architecture_in(const std::string& text) {
  static const RE2 name(R"((?:sm|compute|lto)_(\d{2,3})([af]?)\b)");
  Architecture found;
  return RE2::PartialMatch(text, name, &found.number, &found.suffix) ? std::optional(found)
                                                                     : std::nullopt;
}

NvccTargets take_targets(std::vector<std::string>& words) {
  const std::vector<std::string> all = std::exchange(words, {});
  NvccTargets targets;
  const auto add = [&](const std::string& value, std::size_t start) {
    targets.has_lto = targets.has_lto || value.find("lto_") != std::string::npos;
    if (value == "native" || value == "all" || value == "all-major") {
      targets.means_any = true;
    } else if (const auto found = architecture_in(value.substr(std::min(start, value.size())))) {
      targets.sources.push_back(*found);
    } else {
      targets.is_malformed = true;
    }
  };
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (const auto arch = nvcc_value(all, index, "-arch", "--gpu-architecture")) {
      add(*arch, 0);
    } else if (const auto pair = nvcc_value(all, index, "-gencode", "--generate-code")) {
      add(*pair, pair->find("arch="));
    } else if (const auto code = nvcc_value(all, index, "-code", "--gpu-code")) {
      targets.has_lto = targets.has_lto || code->find("lto_") != std::string::npos;
    } else {
      words.push_back(all[index]);
      if (takes_foreign_word(all[index]) && index + 1 < all.size()) {
        words.push_back(all[++index]);
      }
    }
  }
  return targets;
}

Architecture choose_target(const NvccTargets& targets, const Architecture& device) {
  if (targets.means_any || targets.sources.empty()) {
    return {device.number, targets.means_any ? "" : device.suffix};
  }
  return std::ranges::max(targets.sources, {}, [&](const Architecture& one) {
    const bool runs = one.runs_on(device);
    return std::tuple(runs, runs ? one.number : -one.number, !one.suffix.empty());
  });
}

}  // namespace kerndiff
