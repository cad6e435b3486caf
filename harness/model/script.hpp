#pragma once

// A case's buffers and steps as bytes, for whatever runs them: a device, the host build or a
// standalone program.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/model/case.hpp"

namespace kerndiff {

/// What the compiler calls the kernels and variables that a case names.
struct Symbols {
  /// One for each step.
  std::vector<std::string> kernels;
  /// By the manifest's name for the variable.
  std::map<std::string, std::string> variables;
  /// By symbol, the clusters that kernels are compiled for.
  std::map<std::string, std::array<std::uint32_t, 3>> clusters;

  bool operator==(const Symbols&) const = default;
  auto operator<=>(const Symbols&) const = default;
};

/// An address that is the same wherever a case runs, so that buffers which hold pointers can be
/// compared. Whatever runs a script turns these into its own addresses, and back.
struct PortableAddress {
  /// The position among the case's buffers.
  std::size_t buffer = 0;
  /// In bytes.
  std::size_t offset = 0;

  static constexpr int offset_bits = 40;

  /// Never zero, which stays the null pointer.
  std::uint64_t bits() const { return std::uint64_t{buffer + 1} << offset_bits | offset; }
  /// Nothing for the null pointer.
  static std::optional<PortableAddress> from(std::uint64_t bits);
};

/// The bytes of one kernel argument.
struct PackedArgument {
  enum class Kind { pointer, value, structure, tensor_map, texture };

  Kind kind = Kind::value;
  /// For messages, such as "args[2] 'n'".
  std::string label;
  /// Only a value's has a meaningful type.
  Buffer contents;
  /// Where in those bytes the portable addresses are.
  std::vector<std::size_t> pointers;
  /// Where each tensor map or texture's handle is to go. Until then its bytes start with its
  /// buffer's portable address.
  std::vector<std::size_t> descriptors;

  /// The buffer of the descriptor at this place.
  PortableAddress target_at(std::size_t place) const;

  /// Such as "a buffer" or "1 value of type i32 (4 bytes)".
  std::string describe() const;
};

struct ScriptBuffer {
  std::string name;
  /// It needs no memory then, since the arguments hold copies of it.
  bool by_value = false;
  Buffer contents;
  /// The symbol of the module's variable that it is, or empty.
  std::string variable;
  /// Whether that variable starts as its source says, and not with `contents`.
  bool keeps_initial_value = false;
  /// Where in its bytes the portable addresses are.
  std::vector<std::size_t> pointers;
  std::optional<TensorMap> tensor_map;
  std::optional<TextureSpec> texture;
};

struct ScriptStep {
  /// The kernel's symbol.
  std::string kernel;
  Launch launch;
  std::vector<PackedArgument> arguments;
};

/// Fill the buffers, launch the steps in order, and read the buffers back.
struct Script {
  std::vector<ScriptBuffer> buffers;
  std::vector<ScriptStep> steps;
  DeviceLimits limits;
  /// Bytes on each side of every allocation that must come back unchanged. A GPU lets a small
  /// overrun go unnoticed; the emulator checks every access, and guards would only blunt that.
  std::size_t guard_bytes = 0;

  /// One launch of a kernel whose only argument is this buffer.
  static Script on_one_buffer(std::string kernel, const Launch& launch, ScriptBuffer buffer);
};

/// `inputs` come from make_inputs.
Script make_script(const Case& test_case, std::span<const Buffer> inputs, const Symbols& symbols);

/// Lays out a step's arguments as C does. Without `inputs`, named values are zeros.
std::vector<PackedArgument> pack_arguments(const Case& test_case, std::size_t step,
                                           std::span<const Buffer> inputs = {});

/// Writes the portable addresses of a buffer's `pointers` into contents for it.
void store_pointers(const Case& test_case, const BufferSpec& buffer, Buffer& contents);

/// Where a script's buffers lie in one run of it.
class AddressTable {
 public:
  /// Each buffer is added in turn. One that is passed by value has no address.
  void add(std::uint64_t address, std::size_t size) { places_.push_back({address, size}); }

  std::uint64_t address_of(std::size_t buffer) const { return places_.at(buffer).address; }

  /// Turns the portable addresses at `pointers` into real ones.
  void to_real(std::span<char> bytes, std::span<const std::size_t> pointers) const;
  /// The reverse, for those that point into a buffer or just past its end.
  void to_portable(std::span<char> bytes, std::span<const std::size_t> pointers) const;

 private:
  struct Place {
    std::uint64_t address;
    std::size_t size;
  };

  std::vector<Place> places_;
};

}  // namespace kerndiff
