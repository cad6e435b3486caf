#include "harness/emulator/isa/table.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

namespace kerndiff::emulator {
namespace {

using Names = std::vector<std::string_view>;

std::string_view expand(std::string_view name) {
  static const std::map<std::string_view, std::string_view> groups{
      {"<tiny_pair>", "e4m3x2|e5m2x2|e3m2x2|e2m3x2|e2m1x2"},
      {"<rounding>", "rn|rz|rm|rp"},
      {"<integral>", "rni|rzi|rmi|rpi"},
      {"<integer>", "s8|u8|s16|u16|s32|u32|s64|u64"},
      {"<float>", "f16|bf16|f32|f64"},
      {"<half>", "f16|f16x2|bf16|bf16x2"},
      {"<word>", "b16|s16|u16|b32|s32|u32|f32"},
      {"<long>", "b64|s64|u64|f64"},
      {"<data>", "b8|s8|u8|b16|s16|u16|b32|s32|u32|f32|b64|s64|u64|f64|b128"},
      {"<relation>", "eq|ne|lt|le|gt|ge|lo|ls|hi|hs|equ|neu|ltu|leu|gtu|geu|num|nan"},
      {"<shared>", "shared|shared::cta|shared::cluster"},
      {"<space>",
       "global|shared|shared::cta|shared::cluster|local|const|param|param::entry|param::func"},
      {"<order>", "weak|volatile|relaxed|acquire|release|acq_rel|sc"},
      {"<scope>", "cta|cluster|gpu|sys"},
      {"<caching>", "ca|cg|cs|lu|cv|wb|wt"},
      {"<L1>",
       "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate"},
      {"<L2>", "L2::evict_normal|L2::evict_first|L2::evict_last"},
      {"<eviction>", "L2::evict_normal|L2::evict_first|L2::evict_last|L2::evict_unchanged"},
      {"<prefetch>", "L2::64B|L2::128B|L2::256B"},
      {"<small_float>", "e4m3|e5m2|e3m2|e2m3|e2m1"},
      {"<sparse>", "sp|sp::ordered_metadata"},
      {"<wmma_shape>", "m16n16k16|m8n32k16|m32n8k16|m16n16k8|m8n8k4|m8n8k32|m8n8k128"},
      {"<wgmma_shape>", "m64n*"},
  };
  return name.starts_with('<') ? groups.at(name) : name;
}

Names split(std::string_view text, char separator) {
  Names parts;
  for (std::size_t start = 0; start < text.size(); start += parts.back().size() + 1) {
    parts.push_back(text.substr(start, text.find(separator, start) - start));
  }
  return parts;
}

/// One word of a pattern.
struct Choice {
  Names alternatives;
  bool is_optional = false;
  bool is_type = false;

  explicit Choice(std::string_view word) : is_optional(word.ends_with('?')) {
    for (const std::string_view name : split(word.substr(0, word.find('?')), '|')) {
      std::ranges::copy(split(expand(name), '|'), std::back_inserter(alternatives));
    }
    is_type = ptx::find_type(alternatives.front()).has_value();
  }

  bool allows(std::string_view modifier) const {
    return std::ranges::any_of(alternatives, [&](std::string_view one) {
      return one == modifier ||
             (one.ends_with('*') && modifier.starts_with(one.substr(0, one.size() - 1)));
    });
  }
};

struct Pattern {
  std::vector<Choice> choices;
  Decode decode;

  bool matches(std::span<const std::string_view> types, const Names& others) const {
    std::vector<bool> is_used(others.size());
    for (const Choice& choice : choices) {
      bool found = false;
      if (choice.is_type) {
        found = !types.empty() && choice.allows(types.front());
        types = types.subspan(found ? 1 : 0);
      }
      for (std::size_t index = 0; !choice.is_type && !found && index < others.size(); ++index) {
        found = !is_used[index] && choice.allows(others[index]);
        is_used[index] = is_used[index] || found;
      }
      if (!found && !choice.is_optional) {
        return false;
      }
    }
    return types.empty() && std::ranges::count(is_used, false) == 0;
  }
};

std::map<std::string_view, std::vector<Pattern>> index_by_opcode() {
  std::map<std::string_view, std::vector<Pattern>> patterns;
  for (const Forms family : families()) {
    for (const InstructionForm& form : family) {
      const Names words = split(form.pattern, ' ');
      const Pattern pattern{std::vector<Choice>(words.begin() + 1, words.end()), form.decode};
      for (const std::string_view opcode : split(words.front(), '|')) {
        patterns[opcode].push_back(pattern);
      }
    }
  }
  return patterns;
}

}  // namespace

std::span<const Forms> families() {
  static const std::array all{bulk_forms(),          bulk_tensor_forms(), memory_barrier_forms(),
                              stack_forms(),         integer_forms(),     move_forms(),
                              bit_forms(),           float_forms(),       approximate_forms(),
                              half_forms(),          comparison_forms(),  conversion_forms(),
                              memory_forms(),        atomic_forms(),      control_forms(),
                              collective_forms(),    video_forms(),       matrix_forms(),
                              matrix_memory_forms(), warpgroup_forms(),   cluster_forms(),
                              texture_forms(),       surface_forms()};
  return all;
}

Decode find_decode(const ptx::Instruction& instruction) {
  static const auto patterns = index_by_opcode();
  const auto candidates = patterns.find(instruction.opcode);
  if (candidates == patterns.end()) {
    return nullptr;
  }
  Names types;
  Names others;
  for (const std::string_view modifier : instruction.modifiers) {
    (ptx::find_type(modifier) ? types : others).push_back(modifier);
  }
  for (const Pattern& pattern : candidates->second) {
    if (pattern.matches(types, others)) {
      return pattern.decode;
    }
  }
  return nullptr;
}

}  // namespace kerndiff::emulator
