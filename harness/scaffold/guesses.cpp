#include "harness/scaffold/guesses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "harness/case/buffers.hpp"
#include "harness/scaffold/roles.hpp"
#include "harness/scaffold/struct_parts.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// The positions of the sizes. If no name suggests one, every integer of unknown use is taken.
std::vector<std::size_t> size_slots(const Subject& subject) {
  constexpr std::size_t most_sizes = 10;
  std::vector<Role> roles;
  for (const Slot& slot : subject.slots) {
    roles.push_back(is_float(slot.type) ? Role::constant : rule_for(slot).role);
  }
  std::vector<std::size_t> positions;
  const auto take = [&](Role first, Role last) {
    for (std::size_t position = 0; position < roles.size(); ++position) {
      if (roles[position] >= first && roles[position] <= last && positions.size() < most_sizes) {
        positions.push_back(position);
      }
    }
  };
  take(Role::items, Role::rows);
  take(Role::size, Role::size);
  if (positions.empty()) {
    take(Role::unknown, Role::unknown);
  }
  return positions;
}

using Values = std::vector<std::uint64_t>;

/// The last value of a row serves all further sizes.
std::vector<Values> usual_values(const Subject& subject,
                                 const std::vector<std::size_t>& positions) {
  const PtxSurvey& survey = subject.survey;
  const bool is_flat = survey.thread_axes <= 1 && survey.block_axes <= 1;
  if (positions.size() > 3) {
    return {{12, 10, 6, 5, 4, 3, 2}, {16, 16, 8, 4, 2}, {2, 8, 32, 32, 2}, {32, 32, 32, 2}, {4}};
  }
  if (positions.size() == 1 && is_flat) {
    return survey.block_axes == 0 ? std::vector<Values>{{256}, {1024}, {64}, {32}}
                                  : std::vector<Values>{{1000}, {1024}, {72}, {64}, {16}};
  }
  std::vector<Values> rows{{72, 40, 24}, {96, 64, 32}, {128}, {16}};
  // A batch of short sequences of long rows. Vector loads and tiles suit it, and it stays small.
  if (positions.size() == 3 && is_named(subject.slots[positions[0]], "^b$|batch")) {
    rows.insert(rows.begin(), {2, 16, 256});
  }
  if (positions.size() == 2 && is_flat &&
      rule_for(subject.slots[positions[0]]).role == Role::items) {
    rows.insert(rows.begin(), {{1000, 40}, {1024, 64}});
  }
  return rows;
}

/// What the user's arrays and launch suggest.
std::vector<Values> implied_values(const Subject& subject, std::size_t size_count) {
  const Overrides& overrides = subject.overrides;
  std::vector<Values> rows;
  for (std::size_t position = 0; position < subject.slots.size(); ++position) {
    const ArgumentOverride& overridden = overrides.arguments[position];
    if (overridden.shape.size() == size_count && size_count > 1) {
      rows.emplace_back(overridden.shape.begin(), overridden.shape.end());
      rows.emplace_back(overridden.shape.rbegin(), overridden.shape.rend());
    } else if (size_count == 1 && subject.slots[position].is_buffer && overridden.count > 1) {
      rows.push_back({overridden.count / subject.slots[position].lanes});
    }
  }
  if (size_count == 1 && overrides.grid && overrides.block) {
    rows.push_back({std::uint64_t{(*overrides.grid)[0]} * (*overrides.block)[0]});
  }
  return rows;
}

Bits element_of(ScalarType type, double value) {
  return is_float(type)
             ? from_double(type, value)
             : from_integer(type, std::clamp(static_cast<WideInteger>(value), lowest_integer(type),
                                             highest_integer(type)));
}

class Filler {
 public:
  Filler(const Subject& subject, const Sizes& sizes, Filling filling)
      : subject_(subject), sizes_(sizes), filling_(filling) {}

  Buffer value_of(const Slot& slot) {
    // None is a power of two, so that products round.
    constexpr std::array reals{1.7, 0.3, 0.9, 1.1, 0.7, 2.3};
    const NameRule rule = rule_for(slot);
    const auto size = std::ranges::find(sizes_, slot.name, &Quantity::name);
    Buffer value = Buffer::filled(slot.type, slot.lanes);
    for (std::size_t lane = 0; lane < slot.lanes; ++lane) {
      const bool is_real = is_float(slot.type) && rule.role == Role::unknown;
      value.set(lane, element_of(slot.type, size != sizes_.end() ? static_cast<double>(size->value)
                                            : is_real ? reals[reals_used_++ % reals.size()]
                                            : rule.role == Role::stride   ? stride_for(slot)
                                            : rule.role == Role::constant ? rule.value
                                                                          : 3));
    }
    return value;
  }

  Generator generator_for(const Slot& slot) const {
    if (slot.is_accumulator && slot.fields.empty()) {
      return {};
    }
    if (is_float(slot.type)) {
      return filling_ == Filling::small ? uniform_for(slot.name, slot.type, 0.25, 2)
                                        : uniform_for(slot.name, slot.type, -1, 1);
    }
    if (filling_ == Filling::binary || slot.is_flag ||
        is_named(slot, R"(flag|mask|valid|\bpred)")) {
      return uniform_for(slot.name, slot.type, 0, 1);
    }
    if (filling_ == Filling::small) {
      return uniform_for(slot.name, slot.type, 1, 15);
    }
    if (is_named(slot, R"((row|col|ind|seg) ?ptr|offsets|starts)")) {
      return {Generator::Kind::iota, 0, 3};
    }
    if (filling_ == Filling::distinct) {
      return sizes_.size() == 1 && is_signed_integer(slot.type)
                 ? Generator{Generator::Kind::iota, element_of(slot.type, limit() - 1),
                             all_bits(slot.type)}
                 : Generator{Generator::Kind::iota, 0, 1};
    }
    return uniform_for(slot.name, slot.type, 0, size_of(slot.type) == 1 ? 255 : limit() - 1);
  }

  /// No generator makes items of several types.
  Buffer structs_for(const Slot& slot, std::size_t items) const {
    Buffer buffer = Buffer::filled(slot.type, items * slot.lanes);
    for (const Field& field : slot.fields) {
      const Slot member{.name = fmt::format("{}{}", slot.name, field.offset),
                        .type = field.type,
                        .is_flag = field.is_flag};
      fill_member(slot, field, generator_for(member), buffer);
    }
    return buffer;
  }

 private:
  double limit() const {
    const auto least = std::ranges::min_element(sizes_, {}, &Quantity::value);
    return least == sizes_.end() ? 256 : std::max(1.0, static_cast<double>(least->value));
  }

  /// No row is longer than the largest size. Among many sizes, a plain "stride" is a convolution's.
  double stride_for(const Slot& slot) const {
    const bool has_rows = sizes_.size() > 1 || (!sizes_.empty() && subject_.survey.block_axes > 1);
    const bool is_step = !has_rows || (sizes_.size() > 3 && is_named(slot, "^stride( [hwxy])?$"));
    std::size_t unit = 1;
    for (const Slot& other : subject_.slots) {
      if (other.is_buffer && (filling_ == Filling::byte_strides || is_named(slot, "pitch"))) {
        unit = std::max(unit, other.item_size());
      }
    }
    return static_cast<double>(
        unit * (is_step ? 1 : std::ranges::max(sizes_, {}, &Quantity::value).value));
  }

  const Subject& subject_;
  const Sizes& sizes_;
  Filling filling_;
  std::size_t reals_used_ = 0;
};

}  // namespace

Generator uniform_for(const std::string& name, ScalarType type, double low, double high) {
  return {Generator::Kind::uniform, element_of(type, low), element_of(type, high),
          short_digest(name)};
}

bool holds_indices(const Slot& slot) {
  return is_named(slot,
                  R"(idx|ind(ex|ic)|\bids?\b|\bcols?\b|perm|\bmap\b|label|neighb|offset|ptr)");
}

std::vector<Sizes> sizes_to_try(const Subject& subject) {
  const std::vector<std::size_t> positions = size_slots(subject);
  std::vector<Values> rows = implied_values(subject, positions.size());
  std::ranges::copy(usual_values(subject, positions), std::back_inserter(rows));
  std::vector<Sizes> all;
  for (const Values& row : rows) {
    Sizes sizes;
    for (const std::size_t position : positions) {
      const Slot& slot = subject.slots[position];
      std::uint64_t value = row[std::min(sizes.size(), row.size() - 1)];
      value = sizes.empty() ? subject.overrides.count.value_or(value) : value;
      if (const auto* given = std::get_if<Buffer>(&subject.overrides.arguments[position].input)) {
        value = static_cast<std::uint64_t>(
            std::max<WideInteger>(0, to_integer(slot.type, (*given)[0])));
      }
      sizes.push_back({slot.name, value});
    }
    if (std::ranges::none_of(all, [&](const Sizes& earlier) {
          return std::ranges::equal(earlier, sizes, {}, &Quantity::value, &Quantity::value);
        })) {
      all.push_back(std::move(sizes));
    }
  }
  return all;
}

std::vector<BufferSpec> guess_arguments(const Subject& subject, const Sizes& sizes, Filling filling,
                                        std::size_t items) {
  const auto buffers = std::ranges::count(subject.slots, true, &Slot::is_buffer);
  const std::size_t room = std::min(buffer_size_limit, case_size_limit / (buffers + 1));
  Filler filler(subject, sizes, filling);
  std::vector<BufferSpec> arguments;
  for (const Slot& slot : subject.slots) {
    const ArgumentOverride& overridden = subject.overrides.arguments[arguments.size()];
    BufferSpec& argument =
        arguments.emplace_back(BufferSpec{slot.name, slot.type, !slot.is_buffer});
    // Large items get fewer, or they would make every trial slow.
    const std::size_t own_items = std::clamp<std::size_t>(
        items / (1 + slot.item_size() / 256), 1, std::max<std::size_t>(1, room / slot.item_size()));
    argument.count =
        overridden.count != 0 ? overridden.count : slot.lanes * (slot.is_buffer ? own_items : 1);
    if (overridden.has_input()) {
      argument.input = overridden.input;
    } else if (!slot.is_buffer) {
      argument.input = filler.value_of(slot);
    } else if (slot.fields.empty()) {
      argument.input = filler.generator_for(slot);
    } else {
      Buffer structs = filler.structs_for(slot, argument.count / slot.lanes + 1);
      structs.bytes.resize(argument.count * size_of(slot.type));
      argument.input = std::move(structs);
    }
  }
  return arguments;
}

std::vector<Quantity> natural_lengths(const Subject& subject, const Sizes& sizes,
                                      const std::vector<BufferSpec>& arguments) {
  Sizes factors = sizes;
  if (sizes.size() == 1) {
    factors.insert(factors.end(), 2, sizes[0]);
  }
  for (std::size_t position = 0; position < arguments.size() && factors.size() < 8; ++position) {
    if (rule_for(subject.slots[position]).role == Role::stride) {
      factors.push_back({arguments[position].name, std::get<Buffer>(arguments[position].input)[0]});
    }
  }
  std::map<std::uint64_t, std::string> products{{1, ""}};
  for (const auto& [name, value] : factors) {
    for (const auto& [product, names] : std::map(products)) {
      if (value != 0 && value <= buffer_size_limit / product) {
        products.emplace(product * value,
                         names.empty() ? name : fmt::format("{} * {}", names, name));
      }
    }
  }
  std::vector<Quantity> lengths;
  lengths.reserve(products.size());
  for (const auto& [value, name] : products) {
    lengths.push_back({name, value});
  }
  return lengths;
}

}  // namespace kerndiff
