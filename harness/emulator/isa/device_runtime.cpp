#include "harness/emulator/isa/device_runtime.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>

#include "harness/emulator/isa/child_launches.hpp"
#include "harness/emulator/machine/access.hpp"
#include "harness/emulator/machine/turn.hpp"

namespace kerndiff::emulator {
namespace {

using Arguments = std::span<const std::uint64_t>;

/// The programming guide's limit. Further conversions are printed as they are written.
constexpr std::uint64_t max_print_arguments = 32;

/// Reads one lane's generic memory. After the lane has faulted it reads only zeros.
class Reader {
 public:
  Reader(Batch& batch, Lane lane) : batch_(batch), lane_(lane) {}

  bool has_faulted() const { return has_faulted_; }

  template <class T>
  T read(Address address) {
    T value{};
    if (!has_faulted_) {
      Access access(batch_, Space::generic, sizeof value, Access::Kind::read);
      const std::byte* place = access.locate(lane_, address);
      has_faulted_ = place == nullptr;
      if (place != nullptr) {
        const std::uint64_t bits = access.load(place, sizeof value);
        std::memcpy(&value, &bits, sizeof value);
      }
    }
    return value;
  }

  std::string string(Address address, std::size_t limit = std::string::npos) {
    std::string text;
    while (text.size() < limit) {
      const char character = read<char>(address + text.size());
      if (character == '\0') {
        break;
      }
      text += character;
    }
    return text;
  }

 private:
  Batch& batch_;
  Lane lane_;
  bool has_faulted_ = false;
};

std::uint64_t fail_assertion(Batch& batch, Lane lane, Arguments arguments) {
  Reader reader(batch, lane);
  const std::string expression = reader.string(arguments[0]);
  const std::string file = reader.string(arguments[1]);
  const std::string function = reader.string(arguments[3]);
  if (!reader.has_faulted()) {
    const std::string line = fmt::format("{}:{}: {}: {} Assertion `{}` failed.", file, arguments[2],
                                         function, batch.describe_thread(lane), expression);
    batch.turn.go_alone();
    std::fputs((line + '\n').c_str(), stderr);
    batch.fault(lane, CUDA_ERROR_ASSERT, [&] { return std::string(line); });
  }
  return 0;
}

/// One call of printf. As with the driver, the host's C library does each conversion.
class Printer {
 public:
  Printer(Reader& reader, Address arguments) : reader_(reader), next_argument_(arguments) {}

  std::string format(std::string_view text) {
    std::string output;
    while (!text.empty()) {
      const std::size_t plain = std::min(text.find('%'), text.size());
      const std::size_t end = text.find_first_not_of("#0- +.*123456789hlzjt", plain + 1);
      if (plain > 0 || end == std::string_view::npos) {
        const std::size_t length = plain > 0 ? plain : text.size();
        output += text.substr(0, length);
        text.remove_prefix(length);
      } else {
        output += convert(text.substr(0, end), text[end]);
        text.remove_prefix(end + 1);
      }
    }
    return output;
  }

  std::uint64_t arguments_used() const { return arguments_used_; }

 private:
  template <class T>
  T take() {
    const Address address = round_up(next_argument_, sizeof(T));
    next_argument_ = address + sizeof(T);
    ++arguments_used_;
    return reader_.read<T>(address);
  }

  template <class T>
  static std::string on_host(const std::string& specification, T value) {
    std::string text(std::max(std::snprintf(nullptr, 0, specification.c_str(), value), 0), '\0');
    std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
    return text;
  }

  /// `prefix` is all from the percent sign up to the letter.
  std::string convert(std::string_view prefix, char letter) {
    if (letter != '%' && arguments_used_ >= max_print_arguments) {
      return std::string(prefix) + letter;
    }
    // A GPU knows only the sizes h, l and ll, and was seen to print `%zu` as it is written.
    if (prefix.find_first_of("zjt") != std::string_view::npos) {
      take<std::uint64_t>();
      return std::string(prefix) + letter;
    }
    std::string flags;
    for (const char character : prefix.substr(0, prefix.find_first_of("hl"))) {
      flags += character == '*' ? std::to_string(take<std::int32_t>()) : std::string(1, character);
    }
    if (const std::size_t negative_precision = flags.find(".-");
        negative_precision != std::string::npos) {
      flags.erase(negative_precision);
    }
    const auto is_among = [&](std::string_view set) { return set.find(letter) != set.npos; };
    if (is_among("diouxX") && prefix.find('l') != std::string_view::npos) {
      return on_host(flags + "ll" + letter, take<long long>());
    }
    if (is_among("diouxXc")) {
      const std::string size(letter == 'c' ? 0 : std::min(std::ranges::count(prefix, 'h'), 2L),
                             'h');
      return on_host(flags + size + letter, take<int>());
    }
    if (is_among("aAeEfFgG")) {
      return on_host(flags + letter, take<double>());
    }
    if (letter == 'p') {
      return on_host(flags + letter, std::bit_cast<void*>(take<Address>()));
    }
    if (letter == 's') {
      const std::size_t dot = flags.find('.');
      const std::size_t limit =
          dot == flags.npos ? dot : std::strtoul(&flags[dot + 1], nullptr, 10);
      const auto address = take<Address>();
      return on_host(flags + letter,
                     address == 0 ? "(null)" : reader_.string(address, limit).c_str());
    }
    return letter == '%' ? "%" : std::string(prefix) + letter;
  }

  Reader& reader_;
  Address next_argument_;
  std::uint64_t arguments_used_ = 0;
};

/// Returns the number of arguments, not of characters.
std::uint64_t print(Batch& batch, Lane lane, Arguments arguments) {
  if (arguments[0] == 0) {
    return ~std::uint64_t{0};
  }
  Reader reader(batch, lane);
  Printer printer(reader, arguments[1]);
  const std::string text = printer.format(reader.string(arguments[0]));
  if (!reader.has_faulted()) {
    batch.turn.print(text);
  }
  return printer.arguments_used();
}

/// What a block takes of the heap.
std::uint64_t footprint(std::uint64_t size) {
  return round_up(size + 1, 16);
}

std::uint64_t allocate(Batch& batch, Lane, Arguments arguments) {
  batch.turn.go_alone();
  DeviceMemory& memory = batch.device_memory;
  const std::uint64_t size = arguments[0];
  const std::uint64_t heap_size = memory.limits.heap_bytes;
  if (size > heap_size || memory.heap_bytes_in_use + footprint(size) > heap_size) {
    return 0;
  }
  memory.heap_bytes_in_use += footprint(size);
  return memory.global.allocate(size, "heap block", AddressSpace::Owner::device_heap).address;
}

std::uint64_t release(Batch& batch, Lane lane, Arguments arguments) {
  batch.turn.go_alone();
  DeviceMemory& memory = batch.device_memory;
  if (const auto size = memory.global.release(arguments[0], AddressSpace::Owner::device_heap)) {
    memory.heap_bytes_in_use -= footprint(*size);
    batch.observers.notify(&Observer::freed, arguments[0]);
  } else if (arguments[0] != 0) {
    batch.fault_at(lane, CUDA_ERROR_ILLEGAL_ADDRESS, [&] {
      return fmt::format("free of {:#x}, which is not a heap block", arguments[0]);
    });
  }
  return 0;
}

constexpr auto functions = std::to_array<RuntimeFunction>({
    {"__assertfail", 5, fail_assertion},
    {"vprintf", 2, print},
    {"malloc", 1, allocate},
    {"free", 1, release},
});

}  // namespace

const RuntimeFunction* find_runtime_function(std::string_view name) {
  const auto* found = std::ranges::find(functions, name, &RuntimeFunction::name);
  return found == functions.end() ? find_launch_function(name) : found;
}

}  // namespace kerndiff::emulator
