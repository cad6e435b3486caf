#include "harness/model/script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "harness/model/steps.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t address_size = sizeof(std::uint64_t);

std::uint64_t address_at(std::span<const char> bytes, std::size_t at) {
  std::uint64_t address = 0;
  std::memcpy(&address, &bytes[at], address_size);
  return address;
}

void put_address(std::span<char> bytes, std::size_t at, std::uint64_t address) {
  std::memcpy(&bytes[at], &address, address_size);
}

std::uint64_t portable_bits(const Case& test_case, const BufferAddress& target) {
  const std::size_t position = position_of(test_case, target.buffer);
  return PortableAddress{position, target.offset * size_of(test_case.buffers[position].type)}
      .bits();
}

/// Lays out arguments, and the members of those that are structs.
struct Packer {
  const Case& test_case;
  std::span<const Buffer> inputs;

  struct Packed {
    PackedArgument argument;
    std::size_t alignment = 1;
  };

  Packed pack(const Argument& argument) const { return std::visit(*this, argument.form); }

  Packed operator()(const Buffer& value) const {
    return {{.contents = value}, size_of(value.type)};
  }

  Packed operator()(const BufferAddress& target) const {
    const std::size_t position = position_of(test_case, target.buffer);
    if (const BufferSpec& named = test_case.buffers[position]; named.by_value) {
      return (*this)(inputs.empty() ? Buffer::filled(named.type, named.count) : inputs[position]);
    }
    Buffer address = Buffer::filled(ScalarType::u64, 1);
    address.set(0, portable_bits(test_case, target));
    if (test_case.buffers[position].tensor_map) {
      address.bytes.resize(TensorMap::bytes);
      return {{PackedArgument::Kind::tensor_map, {}, std::move(address), {}, {0}},
              TensorMap::alignment};
    }
    if (test_case.buffers[position].texture) {
      return {{PackedArgument::Kind::texture, {}, std::move(address), {}, {0}}, address_size};
    }
    return {{PackedArgument::Kind::pointer, {}, std::move(address), {0}}, address_size};
  }

  Packed operator()(const std::vector<Argument>& members) const {
    Packed whole{{PackedArgument::Kind::structure}};
    std::string& bytes = whole.argument.contents.bytes;
    const auto pad_to = [&](std::size_t step) {
      bytes.resize((bytes.size() + step - 1) / step * step);
    };
    for (const Argument& member : members) {
      const auto [part, alignment] = pack(member);
      pad_to(alignment);
      for (const std::size_t at : part.pointers) {
        whole.argument.pointers.push_back(bytes.size() + at);
      }
      for (const std::size_t at : part.descriptors) {
        whole.argument.descriptors.push_back(bytes.size() + at);
      }
      bytes += part.contents.bytes;
      whole.alignment = std::max(whole.alignment, alignment);
    }
    pad_to(whole.alignment);
    return whole;
  }
};

/// The name of the buffer that the argument starts with, or empty.
std::string first_name_in(const Argument& argument) {
  if (const auto* members = std::get_if<std::vector<Argument>>(&argument.form)) {
    return first_name_in(members->front());
  }
  const auto* target = std::get_if<BufferAddress>(&argument.form);
  return target != nullptr ? target->buffer : "";
}

}  // namespace

std::optional<PortableAddress> PortableAddress::from(std::uint64_t bits) {
  if (bits >> offset_bits == 0) {
    return std::nullopt;
  }
  return PortableAddress{(bits >> offset_bits) - 1, bits & ((std::uint64_t{1} << offset_bits) - 1)};
}

PortableAddress PackedArgument::target_at(std::size_t place) const {
  return PortableAddress::from(address_at(contents.bytes, place)).value();
}

std::string PackedArgument::describe() const {
  const std::string size = counted(contents.bytes.size(), "byte");
  return kind == Kind::pointer      ? "a buffer"
         : kind == Kind::tensor_map ? "a tensor map"
         : kind == Kind::texture    ? "a texture or surface"
         : kind == Kind::structure
             ? "in a struct of " + size
             : fmt::format("{} of type {} ({})", counted(contents.size(), "value"),
                           name_of(contents.type), size);
}

Script Script::on_one_buffer(std::string kernel, const Launch& launch, ScriptBuffer buffer) {
  PackedArgument address{
      PackedArgument::Kind::pointer, buffer.name, Buffer::filled(ScalarType::u64, 1), {0}};
  address.contents.set(0, PortableAddress{}.bits());
  return {{std::move(buffer)}, {{std::move(kernel), launch, {std::move(address)}}}};
}

std::vector<PackedArgument> pack_arguments(const Case& test_case, std::size_t step,
                                           std::span<const Buffer> inputs) {
  const bool is_listed = test_case.steps.at(step).arguments.has_value();
  std::vector<PackedArgument> packed;
  for (const Argument& argument : arguments_of(test_case, step)) {
    const std::string name = first_name_in(argument);
    const std::size_t place = is_listed ? packed.size() : position_of(test_case, name);
    packed.push_back(Packer{test_case, inputs}.pack(argument).argument);
    packed.back().label = fmt::format("args[{}]{}", place, name.empty() ? "" : " '" + name + "'");
  }
  return packed;
}

void store_pointers(const Case& test_case, const BufferSpec& buffer, Buffer& contents) {
  for (const auto& [element, target] : buffer.pointers) {
    const std::size_t at = element * size_of(buffer.type);
    if (at + address_size <= contents.bytes.size()) {
      put_address(contents.bytes, at, target ? portable_bits(test_case, *target) : 0);
    }
  }
}

Script make_script(const Case& test_case, std::span<const Buffer> inputs, const Symbols& symbols) {
  Script script{.limits = test_case.limits};
  for (const BufferSpec& spec : test_case.buffers) {
    ScriptBuffer buffer{spec.name, spec.by_value, inputs[script.buffers.size()]};
    if (!spec.variable.empty()) {
      buffer.variable = symbols.variables.at(spec.variable);
      buffer.keeps_initial_value = !spec.has_input();
    }
    for (const StoredPointer& pointer : spec.pointers) {
      buffer.pointers.push_back(pointer.at * size_of(spec.type));
    }
    buffer.tensor_map = spec.tensor_map;
    buffer.texture = spec.texture;
    script.buffers.push_back(std::move(buffer));
  }
  for (std::size_t step = 0; step < test_case.steps.size(); ++step) {
    script.steps.push_back({symbols.kernels.at(step), test_case.steps[step].launch,
                            pack_arguments(test_case, step, inputs)});
  }
  return script;
}

void AddressTable::to_real(std::span<char> bytes, std::span<const std::size_t> pointers) const {
  for (const std::size_t at : pointers) {
    if (const auto portable = PortableAddress::from(address_at(bytes, at))) {
      put_address(bytes, at, address_of(portable->buffer) + portable->offset);
    }
  }
}

void AddressTable::to_portable(std::span<char> bytes, std::span<const std::size_t> pointers) const {
  for (const std::size_t at : pointers) {
    const std::uint64_t address = address_at(bytes, at);
    // Variables may lie side by side, and then the end of one is the start of the next.
    std::optional<PortableAddress> nearest;
    for (std::size_t buffer = 0; buffer < places_.size(); ++buffer) {
      const std::uint64_t offset = address - places_[buffer].address;
      if (places_[buffer].address != 0 && offset <= places_[buffer].size &&
          (!nearest || offset < nearest->offset)) {
        nearest = {buffer, offset};
      }
    }
    put_address(bytes, at, nearest ? nearest->bits() : address);
  }
}

}  // namespace kerndiff
