#include "harness/capture/layout.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "harness/model/steps.hpp"
#include "harness/model/symbol_names.hpp"
#include "harness/ptx/items.hpp"
#include "harness/scaffold/declaration.hpp"

namespace kerndiff::capture {
namespace {

/// A pointer below this is null or a flag. One above it that leads to no block is the host's.
constexpr std::uint64_t lowest_address = 1 << 16;

/// For a block that the source does not say is passed there.
Slot slot_for(const Block& block, std::size_t parameter, std::size_t offset) {
  Slot slot{.is_buffer = true, .parameter = parameter, .offset = offset};
  if (const std::optional<RecordedView>& view = block.view) {
    slot.declared = view->tensor_map            ? "CUtensorMap"
                    : view->texture->is_surface ? "cudaSurfaceObject_t"
                                                : "cudaTextureObject_t";
    slot.type = view->type;
    slot.is_const = view->texture && !view->texture->is_surface;
    slot.is_tensor_map = view->tensor_map.has_value();
  }
  return slot;
}

/// The declared members, with a pointer in the place of any word that holds a block's address.
std::vector<Slot> members_of(const Prober& prober, const Snapshot& recorded) {
  std::vector<Slot> slots = prober.subject().slots;
  std::erase_if(slots, [](const Slot& slot) { return slot.is_padding; });
  for (std::size_t parameter = 0; parameter < recorded.parameters.size(); ++parameter) {
    const std::string& bytes = recorded.parameters[parameter];
    for (std::size_t offset = 0; offset + pointer_size <= bytes.size(); offset += pointer_size) {
      const std::optional<std::size_t> block = recorded.block_at(word_at(bytes, offset));
      if (!block) {
        continue;
      }
      Slot found = slot_for(recorded.blocks[*block], parameter, offset);
      const auto overlaps = [&](const Slot& slot) {
        return slot.parameter == parameter && slot.offset < offset + found.passed_size() &&
               offset < slot.offset + slot.passed_size();
      };
      const auto declared = std::ranges::find_if(slots, overlaps);
      if (declared != slots.end() && declared->is_buffer) {
        continue;
      }
      const auto sibling = std::ranges::find(slots, parameter, &Slot::parameter);
      found.name = sibling == slots.end() ? fmt::format("arg{}", parameter)
                                          : sibling->name.substr(0, sibling->name.find('.'));
      found.name += bytes.size() > found.passed_size() ? fmt::format(".at{}", offset) : "";
      std::erase_if(slots, overlaps);
      slots.push_back(std::move(found));
    }
  }
  std::ranges::sort(slots, {},
                    [](const Slot& slot) { return std::pair(slot.parameter, slot.offset); });
  return completed(std::move(slots), prober.kernel(), prober.subject().survey);
}

/// The variables whose initial values hold addresses, which differ from build to build.
std::set<std::string, std::less<>> variables_with_addresses(const std::string& code) {
  static const RE2 symbolic(R"(=[^;]*[\s,{(][A-Za-z_$])", RE2::Latin1);
  std::set<std::string, std::less<>> names;
  for (const ptx::Item& item : ptx::items_of(code)) {
    if (item.kind == ptx::Item::Kind::variable &&
        RE2::PartialMatch({item.text.data(), item.text.size()}, symbolic)) {
      names.emplace(item.name);
    }
  }
  return names;
}

std::string identifier_for(std::string name) {
  static const RE2 foreign(R"(\W+|^\d)", RE2::Latin1);
  RE2::GlobalReplace(&name, foreign, "_");
  return name.substr(0, 60);
}

/// Lays out one snapshot.
class Builder {
 public:
  Builder(const Case& bare, const Snapshot& snapshot) : snapshot_(snapshot), layout_{bare} {
    layout_.test_case.steps = {{snapshot.launch}};
    layout_.test_case.limits = snapshot.limits;
  }

  void add_members(const std::vector<Slot>& members,
                   const std::map<std::string, Signature::Variable>& variables) {
    variables_ = &variables;
    for (const Slot& member : members) {
      const std::string& bytes = snapshot_.parameters[member.parameter];
      const std::uint64_t pointer = member.is_buffer ? word_at(bytes, member.offset) : 0;
      if (const std::optional<Place> place = reach(pointer, member)) {
        passed_.push_back({member.parameter, *place});
      } else {
        passed_.push_back({member.parameter, {add_value(member, bytes)}, pointer != 0});
      }
    }
    for (const Block& block : snapshot_.blocks) {
      if (!block.variable.empty()) {
        reach(block.address, {});
      }
    }
    // This finds further buffers as it goes.
    for (std::size_t position = 0; position < layout_.slots.size(); ++position) {
      follow_pointers_in(position);
    }
  }

  CaseLayout finish() && {
    std::vector<BufferSpec>& buffers = layout_.test_case.buffers;
    for (std::size_t position = 0; position < buffers.size(); ++position) {
      if (const std::optional<std::size_t> block = layout_.blocks[position]) {
        fill(buffers[position], layout_.slots[position], snapshot_.blocks[*block]);
      }
    }
    for (const auto& [from, to] : stored_) {
      BufferSpec& holder = buffers[from.buffer];
      holder.pointers.push_back({from.offset / size_of(holder.type), address_of(to)});
      // The address itself says nothing that another run could use.
      std::get<Buffer>(holder.input).bytes.replace(from.offset, pointer_size, pointer_size, '\0');
    }
    if (!has_plain_arguments()) {
      layout_.test_case.steps[0].arguments = listed_arguments();
    }
    return std::move(layout_);
  }

 private:
  struct Place {
    std::size_t buffer = 0;
    /// In bytes.
    std::size_t offset = 0;
  };

  struct Passed {
    std::size_t parameter;
    Place place;
    /// A pointer that is not null and leads nowhere. A manifest can pass it only as a struct.
    bool is_stray = false;
  };

  std::size_t add_buffer(Slot slot, std::optional<std::size_t> block) {
    while (!names_.insert(slot.name).second) {
      slot.name += fmt::format("_{}", names_.size());
    }
    layout_.test_case.buffers.push_back({.name = slot.name});
    layout_.slots.push_back(std::move(slot));
    layout_.blocks.push_back(block);
    return layout_.slots.size() - 1;
  }

  std::size_t add_value(Slot slot, const std::string& parameter) {
    Buffer value{slot.type, parameter.substr(slot.offset, slot.item_size())};
    if (slot.is_buffer) {
      const std::uint64_t pointer = word_at(parameter, slot.offset);
      value = Buffer::filled(ScalarType::u64, 1);
      value.set(0, std::min(pointer, lowest_address));
      slot = {.name = slot.name, .declared = slot.declared, .type = ScalarType::u64};
    }
    const std::size_t position = add_buffer(std::move(slot), std::nullopt);
    BufferSpec& spec = layout_.test_case.buffers[position];
    spec = {spec.name, value.type, true, value.size(), value};
    return position;
  }

  /// Makes the pointer's block a buffer, unless it is one. `slot` is how the pointer sees it.
  std::optional<Place> reach(std::uint64_t pointer, Slot slot) {
    const std::optional<std::size_t> found = snapshot_.block_at(pointer);
    if (pointer == 0 || !found) {
      return std::nullopt;
    }
    const Block& block = snapshot_.blocks[*found];
    const auto variable = variables_->find(block.variable);
    if (!block.variable.empty() && variable == variables_->end()) {
      return std::nullopt;
    }
    const auto [known, is_new] = buffer_of_block_.emplace(*found, layout_.slots.size());
    if (is_new) {
      add_buffer(block.variable.empty() ? slot : variable->second.slot, found);
      layout_.test_case.buffers.back().variable =
          block.variable.empty() ? "" : variable->second.name;
    } else if (Slot& first = layout_.slots[known->second];
               block.variable.empty() && first.is_const && !slot.is_const && !is_untyped(slot)) {
      // The type in which it is written is the one that its rule needs.
      slot.name = first.name;
      first = std::move(slot);
    }
    const Place place{known->second, pointer - block.address};
    Slot& used = layout_.slots[place.buffer];
    const std::size_t step = used.fields.empty() ? size_of(used.type) : used.item_size();
    if (place.offset % step != 0 || block.bytes.size() % size_of(used.type) != 0) {
      used = {.name = used.name, .is_buffer = true, .holds_pointers = used.holds_pointers};
    }
    return place;
  }

  void follow_pointers_in(std::size_t position) {
    const Slot slot = layout_.slots[position];
    const bool is_wide_integer = !is_float(slot.type) && size_of(slot.type) == pointer_size;
    if (!layout_.blocks[position] ||
        !(slot.holds_pointers || is_wide_integer || is_untyped(slot))) {
      return;
    }
    const std::string& bytes = snapshot_.blocks[*layout_.blocks[position]].bytes;
    const std::string name = identifier_for(slot.name);
    for (std::size_t offset = 0; offset + pointer_size <= bytes.size(); offset += pointer_size) {
      const std::uint64_t word = word_at(bytes, offset);
      if (!snapshot_.block_at(word)) {
        continue;
      }
      const Slot pointee{.name = fmt::format("{}_{}", name, offset / pointer_size),
                         .is_buffer = true};
      if (const std::optional<Place> target = reach(word, pointee)) {
        stored_.emplace_back(Place{position, offset}, *target);
      }
    }
  }

  static void fill(BufferSpec& spec, const Slot& slot, const Block& block) {
    spec.type = slot.type;
    spec.count = block.bytes.size() / size_of(slot.type);
    spec.input = Buffer{slot.type, block.bytes};
    if (block.view) {
      spec.texture = block.view->texture;
      spec.tensor_map = block.view->tensor_map;
    }
  }

  BufferAddress address_of(const Place& place) const {
    const BufferSpec& buffer = layout_.test_case.buffers[place.buffer];
    return {buffer.name, place.offset / size_of(buffer.type)};
  }

  /// Whether the buffers in their order are the arguments, so that the short form will do.
  bool has_plain_arguments() const {
    const std::vector<BufferSpec>& buffers = layout_.test_case.buffers;
    for (std::size_t position = 0; position < buffers.size(); ++position) {
      const bool is_passed = position < passed_.size();
      if (is_passed != buffers[position].variable.empty() ||
          (is_passed &&
           (passed_[position].place.buffer != position || passed_[position].place.offset != 0))) {
        return false;
      }
    }
    return passed_.size() <= buffers.size() && std::ranges::none_of(passed_, &Passed::is_stray);
  }

  std::vector<Argument> listed_arguments() const {
    std::vector<std::vector<Argument>> members(snapshot_.parameters.size());
    for (const auto& [parameter, place, is_stray] : passed_) {
      const Argument plain{address_of(place)};
      members[parameter].push_back(is_stray ? Argument{std::vector{plain}} : plain);
    }
    std::vector<Argument> arguments;
    for (std::vector<Argument>& of_one : members) {
      arguments.push_back(of_one.size() == 1 ? std::move(of_one[0]) : Argument{std::move(of_one)});
    }
    return arguments;
  }

  const Snapshot& snapshot_;
  const std::map<std::string, Signature::Variable>* variables_ = nullptr;
  CaseLayout layout_;
  std::set<std::string> names_;
  std::map<std::size_t, std::size_t> buffer_of_block_;
  std::vector<Passed> passed_;
  /// Each pointer in a buffer, and where it leads.
  std::vector<std::pair<Place, Place>> stored_;
};

}  // namespace

bool CaseLayout::stores_pointers() const {
  return std::ranges::any_of(test_case.buffers,
                             [](const BufferSpec& buffer) { return !buffer.pointers.empty(); });
}

bool is_untyped(const Slot& slot) {
  return slot.type == ScalarType::u8 && slot.lanes == 1 &&
         (slot.declared.empty() || slot.declared.ends_with("void*"));
}

Signature::Signature(const Prober& prober, const Case& bare, const Snapshot& recorded)
    : bare_(bare), members_(members_of(prober, recorded)) {
  std::vector<std::string> symbols;
  std::ranges::transform(variables_in(prober.code().ptx), std::back_inserter(symbols),
                         &ModuleVariable::symbol);
  const auto with_addresses = variables_with_addresses(prober.code().ptx);
  for (const Block& block : recorded.blocks) {
    // The symbol of a static variable changes with its file's path.
    const auto symbol =
        std::ranges::find(symbols, spoken_signature(block.variable), spoken_signature);
    if (block.variable.empty() || symbol == symbols.end() || with_addresses.contains(*symbol)) {
      continue;
    }
    const std::optional<Slot> declared = slot_of_variable(prober.debug_info(), *symbol);
    // Such as a string's or a math function's table, which another release names otherwise.
    const bool is_made_up = symbol->find('$') != std::string::npos ||
                            (!declared && spoken_name(*symbol).starts_with("__"));
    Slot slot = declared.value_or(Slot{.is_buffer = true});
    if (is_made_up || slot.is_const) {
      continue;
    }
    slot.name = identifier_for(slot.name.empty() ? spoken_name(*symbol) : slot.name);
    variables_[block.variable] = {lasting_name(*symbol, symbols), std::move(slot)};
  }
}

CaseLayout Signature::lay_out(const Snapshot& snapshot) const {
  Builder builder(bare_, snapshot);
  builder.add_members(members_, variables_);
  return std::move(builder).finish();
}

}  // namespace kerndiff::capture
