#include "harness/scaffold/declaration.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "harness/model/steps.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

ScalarType integer_of(std::size_t size) {
  return from_name<ScalarType>(fmt::format("i{}", 8 * size)).value_or(ScalarType::u8);
}

Slot slot_of_use(std::string name, const ParameterUse& use, std::size_t parameter,
                 std::size_t offset) {
  return {.name = std::move(name),
          .type = use.type.value_or(use.is_address ? ScalarType::u8 : integer_of(use.size)),
          .is_buffer = use.is_address,
          .parameter = parameter,
          .offset = offset};
}

/// Each parameter of the kernel's definition, such as "float* noalias %x".
std::vector<std::string> parameters_in_ir(std::string_view ir, const std::string& symbol) {
  re2::StringPiece rest;
  RE2::PartialMatch(
      {ir.data(), ir.size()},
      RE2(R"((?ms)^\s*define[^@]*@"?)" + RE2::QuoteMeta(symbol) + R"("?\s*\((.*))", RE2::Latin1),
      &rest);
  std::vector<std::string> parameters(1);
  int depth = 0;
  for (const char character : rest) {
    depth += std::string_view("([{<").find(character) != std::string_view::npos ? 1 : 0;
    depth -= std::string_view(")]}>").find(character) != std::string_view::npos ? 1 : 0;
    if (depth < 0) {
      break;
    }
    if (character == ',' && depth == 0) {
      parameters.emplace_back();
    } else {
      parameters.back() += character;
    }
  }
  return parameters;
}

/// The name that the IR gives a parameter, or "". It also corrects the slot's type.
std::string adopt_ir(const std::string& text, Slot& slot) {
  static const RE2 name(R"re(%(?:"(?:arg\.)?([^"]*)"|([A-Za-z_.$][\w.$]*))\s*$)re", RE2::Latin1);
  static const RE2 typed(R"(^\s*(?:<(\d{1,3}) x )?(\w+)>?\s*(?:addrspace\(\d\)\s*)?(\*?))",
                         RE2::Latin1);
  static const std::map<std::string, ScalarType> types{
      {"half", ScalarType::f16},   {"bfloat", ScalarType::bf16}, {"float", ScalarType::f32},
      {"double", ScalarType::f64}, {"i16", ScalarType::i16},     {"i32", ScalarType::i32},
      {"i64", ScalarType::i64}};
  std::string lanes;
  std::string type;
  std::string star;
  if (RE2::PartialMatch(text, typed, &lanes, &type, &star) && struct_of(slot.name).empty()) {
    const bool is_pointer = !star.empty() || type == "ptr";
    slot.type = is_pointer && !slot.is_buffer ? ScalarType::u8 : slot.type;
    slot.is_buffer = slot.is_buffer || is_pointer;
    slot.is_flag = type == "i1";
    if (types.contains(type) && !star.empty()) {
      slot.type = types.at(type);
      slot.lanes = lanes.empty() ? 1 : std::max(1, std::stoi(lanes));
    }
  }
  std::string quoted;
  std::string plain;
  RE2::PartialMatch(text, name, &quoted, &plain);
  return replaced(quoted + plain, ".", "_");
}

bool is_named_as(const Slot& slot, const std::string& types) {
  return RE2::FullMatch(slot.declared, "(const )?(" + types + ")");
}

std::string valid_name(const std::string& name) {
  static const RE2 foreign(R"([^\w.])", RE2::Latin1);
  static const RE2 bad_start(R"((^|\.)(\d|\.|$))", RE2::Latin1);
  std::string valid = name;
  RE2::GlobalReplace(&valid, foreign, "_");
  RE2::GlobalReplace(&valid, bad_start, R"(\1_\2)");
  return valid;
}

/// The members of one parameter, with what C's layout needs to put each in its place.
std::vector<Slot> padded(const std::vector<Slot>& members, std::size_t position, std::size_t size) {
  const std::string first = members.empty() ? fmt::format("arg{}", position) : members[0].name;
  const std::string whole = first.substr(0, first.find('.'));
  std::vector<Slot> slots;
  std::size_t end = 0;
  std::size_t alignment = 1;
  const auto pad_to = [&](std::size_t offset, std::size_t step) {
    if (offset >= end + step) {
      slots.push_back({.name = whole + ".padding",
                       .lanes = offset - end,
                       .is_padding = true,
                       .parameter = position,
                       .offset = end});
    }
  };
  for (Slot member : members) {
    const std::size_t step = member.is_buffer ? sizeof(std::uint64_t) : size_of(member.type);
    const std::size_t width = member.passed_size();
    // A packed struct's stray members become padding.
    if (member.offset >= end && member.offset % step == 0 && size % step == 0 && width != 0 &&
        member.offset + width <= size) {
      pad_to(member.offset, step);
      end = member.offset + width;
      alignment = std::max(alignment, step);
      slots.push_back(std::move(member));
    }
  }
  pad_to(size, alignment);
  for (Slot& slot : slots) {
    slot.name += slots.size() > 1 && struct_of(slot.name).empty() ? ".value" : "";
  }
  return slots;
}

}  // namespace

std::vector<Slot> slots_in_code(const Kernel& kernel, const PtxSurvey& survey,
                                std::string_view ir) {
  static const RE2 generated(R"(.*_param_\d+)", RE2::Latin1);
  const std::vector<std::string> in_ir = parameters_in_ir(ir, kernel.symbol);
  std::vector<Slot> slots;
  for (std::size_t position = 0; position < kernel.parameters.size(); ++position) {
    const Parameter& parameter = kernel.parameters[position];
    const auto found = survey.uses.find({position, 0});
    ParameterUse use = found == survey.uses.end() ? ParameterUse{} : found->second;
    use.size = parameter.size;
    use.is_address = use.is_address || parameter.is_pointer;
    if (parameter.ptx_type.starts_with('f')) {
      use.type = from_name<ScalarType>(parameter.ptx_type);
    } else if (!use.is_address && !parameter.ptx_type.starts_with('b')) {
      use.type.reset();
    }
    Slot slot = slot_of_use("", use, position, 0);
    std::string name = position < in_ir.size() ? adopt_ir(in_ir[position], slot) : "";
    name = name.empty() ? parameter.name : name;
    slot.name =
        name.empty() || RE2::FullMatch(name, generated) ? fmt::format("arg{}", position) : name;
    if (parameter.ptx_type != "b8" || parameter.size == 1) {
      slots.push_back(std::move(slot));
      continue;
    }
    for (const auto& [origin, member] : survey.uses) {
      if (origin.first == position) {
        slots.push_back(slot_of_use(fmt::format("{}.at{}", slot.name, origin.second), member,
                                    position, origin.second));
      }
    }
  }
  return slots;
}

std::vector<Slot> completed(std::vector<Slot> slots, const Kernel& kernel,
                            const PtxSurvey& survey) {
  std::vector<std::vector<Slot>> by_parameter(kernel.parameters.size());
  for (Slot& slot : slots) {
    if (const auto use = survey.uses.find({slot.parameter, slot.offset});
        use != survey.uses.end()) {
      slot.is_accumulator = slot.is_buffer && use->second.is_atomic;
      slot.handle = use->second.handle;
      slot.type =
          slot.declared.ends_with("void*") ? use->second.type.value_or(slot.type) : slot.type;
    }
    slot.handle = is_named_as(slot, "cudaTextureObject_t|CUtexObject")    ? Handle::texture
                  : is_named_as(slot, "cudaSurfaceObject_t|CUsurfObject") ? Handle::surface
                                                                          : slot.handle;
    slot.name = valid_name(slot.name);
    by_parameter[slot.parameter].push_back(std::move(slot));
  }
  std::vector<Slot> all;
  std::set<std::string> wholes;
  std::set<std::string> names;
  for (std::size_t position = 0; position < by_parameter.size(); ++position) {
    std::vector<Slot> members =
        padded(by_parameter[position], position, kernel.parameters[position].size);
    // The parameters of a pack share one name.
    const bool is_taken =
        !members.empty() &&
        !wholes.insert(members[0].name.substr(0, members[0].name.find('.'))).second;
    for (Slot& slot : members) {
      slot.name.insert(std::min(slot.name.find('.'), slot.name.size()),
                       is_taken ? fmt::format("_{}", position) : "");
      while (!names.insert(slot.name).second) {
        slot.name += fmt::format("_{}", slot.offset);
      }
      all.push_back(std::move(slot));
    }
  }
  return all;
}

}  // namespace kerndiff
