#include "harness/capture/dependence.hpp"

#include <algorithm>

#include "harness/case/inputs.hpp"
#include "harness/model/steps.hpp"

namespace kerndiff::capture {
namespace {

/// As a float or an integer it is far from poison, and of the other sign.
constexpr unsigned char other_filling = 0x21;

/// How many elements the kernel writes if the buffer starts with this byte, provided that all ends
/// as before.
std::optional<std::size_t> written_over(Prober& prober, const Case& test_case,
                                        std::vector<Buffer> inputs, const Execution& plain,
                                        std::size_t position, unsigned char byte) {
  const Buffer real = inputs[position];
  inputs[position] = Buffer::filled(real.type, real.size(), byte);
  Execution filled = prober.run(test_case, inputs, {});
  if (filled.failure || filled.printout != plain.printout) {
    return std::nullopt;
  }
  std::size_t written = 0;
  Buffer& result = filled.buffers[position];
  for (std::size_t index = 0; index < real.size(); ++index) {
    if (result[index] == inputs[position][index]) {
      result.set(index, real[index]);
    } else {
      ++written;
    }
  }
  return filled.buffers == plain.buffers ? std::optional(written) : std::nullopt;
}

void add_differing(const CaseLayout& layout, const Execution& plain, std::span<Buffer> varied,
                   std::vector<std::size_t>& positions) {
  for (std::size_t position = 0; position < varied.size(); ++position) {
    // These are numbered by their buffers' places in the case.
    for (const StoredPointer& pointer : layout.test_case.buffers[position].pointers) {
      const std::size_t at = pointer.at * size_of(varied[position].type);
      varied[position].bytes.replace(at, pointer_size, plain.buffers[position].bytes, at,
                                     pointer_size);
    }
    if (varied[position] != plain.buffers[position] &&
        std::ranges::count(positions, position) == 0) {
      positions.push_back(position);
    }
  }
}

}  // namespace

std::vector<std::size_t> pure_outputs(Prober& prober, const CaseLayout& layout,
                                      const Execution& plain) {
  const std::vector<Buffer> inputs = make_inputs(layout.test_case);
  const bool changes_any = inputs != plain.buffers;
  std::vector<std::size_t> positions;
  for (std::size_t position = 0; position < layout.test_case.buffers.size(); ++position) {
    const BufferSpec& buffer = layout.test_case.buffers[position];
    const Slot& slot = layout.slots[position];
    const bool is_changed = inputs[position] != plain.buffers[position];
    if (buffer.by_value || !buffer.variable.empty() || !buffer.pointers.empty() ||
        slot.is_accumulator ||
        (!is_changed && (slot.is_const || (changes_any && is_untyped(slot))))) {
      continue;
    }
    const auto overwrites = [&](unsigned char byte) {
      return written_over(prober, layout.test_case, inputs, plain, position, byte).value_or(0) > 0;
    };
    if (overwrites(poison_byte) && overwrites(other_filling)) {
      positions.push_back(position);
    }
  }
  return positions;
}

std::vector<std::size_t> untouched_variables(Prober& prober, const CaseLayout& layout,
                                             const Execution& plain) {
  const std::vector<Buffer> inputs = make_inputs(layout.test_case);
  const std::set<std::string> referenced = referenced_buffers(layout.test_case);
  std::vector<std::size_t> positions;
  for (std::size_t position = 0; position < inputs.size(); ++position) {
    const BufferSpec& buffer = layout.test_case.buffers[position];
    if (buffer.variable.empty() || !buffer.pointers.empty() || referenced.contains(buffer.name) ||
        inputs[position] != plain.buffers[position]) {
      continue;
    }
    // One that starts as zeros may be an output that happens to end as zeros.
    Case unset = layout.test_case;
    unset.buffers[position].input = {};
    if (inputs[position].bytes.find_first_not_of('\0') != std::string::npos &&
        prober.run(unset, inputs, {}).buffers == plain.buffers) {
      positions.push_back(position);
    }
  }
  return positions;
}

std::vector<std::size_t> dependent_on_addresses(Prober& prober, const CaseLayout& layout,
                                                const Execution& plain) {
  Case shifted = layout.test_case;
  shifted.steps[0].arguments = arguments_of(shifted, 0);
  shifted.buffers.insert(shifted.buffers.begin(), {.name = "in front", .count = 1});
  Execution varied = prober.run(shifted, make_inputs(shifted), {});
  std::vector<std::size_t> positions;
  if (!varied.failure) {
    add_differing(layout, plain, std::span(varied.buffers).subspan(1), positions);
  }
  return positions;
}

std::vector<std::size_t> dependent_on_open_results(Prober& prober, const CaseLayout& layout,
                                                   const Execution& plain) {
  std::vector<std::size_t> positions;
  for (int open = 1; open <= 3 && !plain.unspecified.empty(); ++open) {
    Execution varied = prober.run(layout.test_case, make_inputs(layout.test_case), {.open = open});
    add_differing(layout, plain, varied.buffers, positions);
  }
  return positions;
}

}  // namespace kerndiff::capture
