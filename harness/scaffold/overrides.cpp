#include "harness/scaffold/overrides.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "harness/case/buffers.hpp"
#include "harness/case/npy.hpp"
#include "harness/model/numeral.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// Each trial has buffers of four times the size.
constexpr std::uint64_t largest_count = 1 << 22;

std::uint64_t read_count(std::string_view text, std::uint64_t highest) {
  std::uint64_t count = 0;
  if (!RE2::FullMatch(std::string(trim(text)), R"((\d+))", &count) || count < 1 ||
      count > highest) {
    throw Error("'{}' is not a whole number from 1 to {}", text, highest);
  }
  return count;
}

Dimensions read_shape(const std::string& text, const Dimensions& highest) {
  const std::string list = replaced(text, "x", ",");
  const std::vector<std::string_view> items = split(list, ',');
  Dimensions shape{1, 1, 1};
  if (items.size() > shape.size()) {
    throw Error("give one to three extents");
  }
  for (std::size_t axis = 0; axis < items.size(); ++axis) {
    shape[axis] = static_cast<std::uint32_t>(read_count(items[axis], highest[axis]));
  }
  return shape;
}

/// The position of the argument that stands before the equals sign.
std::size_t position_of(const std::string& word, const std::vector<Slot>& slots) {
  const std::string name = word.substr(0, word.find('='));
  const auto slot = std::ranges::find(slots, name, &Slot::name);
  if (slot == slots.end()) {
    std::vector<std::string> names;
    std::ranges::transform(slots, std::back_inserter(names), &Slot::name);
    throw Error("the kernel has no argument '{}'; it has {}", name,
                names.empty() ? "none" : shortened(join(names, ", "), 300));
  }
  return slot - slots.begin();
}

ArgumentOverride read_range(const std::string& text, const Slot& slot) {
  const std::size_t dots = text.find("..");
  const Generator range{Generator::Kind::uniform, parse_numeral(slot.type, text.substr(0, dots)),
                        parse_numeral(slot.type, text.substr(dots + 2)), short_digest(slot.name)};
  const double width = to_double(slot.type, range.second) - to_double(slot.type, range.first);
  if (!std::isfinite(width) || width < 0) {
    throw Error("the two ends must be finite, and the low one first");
  }
  return {range};
}

ArgumentOverride read_array(const std::string& text, const Slot& slot) {
  NpyArray array = read_npy(text, slot.type, buffer_size_limit);
  const std::size_t count = array.values.size();
  if (count == 0) {
    throw Error("the array is empty");
  }
  const Path folder = std::filesystem::canonical(std::filesystem::absolute(text).parent_path());
  return {std::move(array.values), count, folder / Path(text).filename(), std::move(array.shape)};
}

ArgumentOverride read_value(const std::string& text, const Slot& slot) {
  const bool is_file = text.ends_with(".npy");
  if (is_file || text.find("..") != std::string::npos) {
    if (!slot.is_buffer) {
      throw Error("'{}' is passed by value, so it takes {}", slot.name,
                  counted(slot.lanes, "number"));
    }
    return is_file ? read_array(text, slot) : read_range(text, slot);
  }
  const std::vector<std::string_view> items = split(text, ',');
  Buffer list = Buffer::filled(slot.type, items.size());
  for (std::size_t index = 0; index < items.size(); ++index) {
    list.set(index, parse_numeral(slot.type, std::string(trim(items[index]))));
  }
  if (!slot.is_buffer && items.size() != slot.lanes) {
    throw Error("'{}' takes {}", slot.name, counted(slot.lanes, "number"));
  }
  return slot.is_buffer && items.size() == 1 ? ArgumentOverride{Generator{.first = list[0]}}
                                             : ArgumentOverride{list, items.size()};
}

void read_length(const std::string& word, const std::vector<Slot>& slots, Overrides& overrides) {
  const std::size_t equals = word.find('=');
  if (equals == std::string::npos) {
    overrides.count = read_count(word, largest_count);
    return;
  }
  const std::size_t position = position_of(word, slots);
  const Slot& slot = slots[position];
  ArgumentOverride& overridden = overrides.arguments[position];
  const std::size_t count =
      read_count(word.substr(equals + 1), buffer_size_limit / size_of(slot.type));
  if (!slot.is_buffer) {
    throw Error("'{0}' is no buffer; give its value with --arg {0}={1}", slot.name, count);
  }
  if (overridden.count != 0 && overridden.count != count) {
    throw Error("'{}' has {} already", slot.name, counted(overridden.count, "element"));
  }
  overridden.count = count;
}

std::vector<InputKind> read_input_kinds(const std::string& text) {
  std::vector<InputKind> kinds;
  for (const std::string_view name : split(text, ',')) {
    const std::optional<InputKind> kind = from_name<InputKind>(trim(name));
    if (!kind) {
      throw Error("'{}' is not one of ordinary, edges, wide, whole and branches", name);
    }
    if (std::ranges::count(kinds, *kind) == 0) {
      kinds.push_back(*kind);
    }
  }
  return kinds;
}

template <class Step>
void for_flag(std::string_view flag, const std::string& word, Step step) {
  try {
    step();
  } catch (const Error& error) {
    throw Error("{} {}: {}", flag, shortened(word, 100), error.what());
  }
}

}  // namespace

Overrides read_overrides(const OverrideFlags& flags, const std::vector<Slot>& slots) {
  Overrides overrides{.shared_bytes = flags.shared_bytes,
                      .arguments = std::vector<ArgumentOverride>(slots.size())};
  overrides.input_kinds = {InputKind::edges, InputKind::wide, InputKind::whole,
                           InputKind::branches};
  if (!flags.input_kinds.empty()) {
    for_flag("--inputs", flags.input_kinds,
             [&] { overrides.input_kinds = read_input_kinds(flags.input_kinds); });
  }
  if (!flags.grid.empty()) {
    for_flag("--grid", flags.grid,
             [&] { overrides.grid = read_shape(flags.grid, {1 << 20, 65535, 65535}); });
  }
  if (!flags.block.empty()) {
    for_flag("--block", flags.block, [&] {
      const Dimensions block = overrides.block.emplace(read_shape(flags.block, {1024, 1024, 64}));
      if (block[0] * block[1] * block[2] > 1024) {
        throw Error("a block has at most 1024 threads");
      }
    });
  }
  for (const std::string& word : flags.values) {
    for_flag("--arg", word, [&] {
      if (word.find('=') == std::string::npos) {
        throw Error("give NAME=VALUE");
      }
      const std::size_t position = position_of(word, slots);
      overrides.arguments[position] = read_value(word.substr(word.find('=') + 1), slots[position]);
    });
  }
  for (const std::string& word : flags.counts) {
    for_flag("--count", word, [&] { read_length(word, slots, overrides); });
  }
  return overrides;
}

}  // namespace kerndiff
