#include "harness/triage/reduce/step_removal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "harness/case/inputs.hpp"
#include "harness/model/script.hpp"
#include "harness/model/steps.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// Aims a buffer's pointers where they point in `contents`. False if one points elsewhere.
bool aim_pointers(const Case& test_case, BufferSpec& buffer, const Buffer& contents) {
  for (StoredPointer& pointer : buffer.pointers) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &contents.bytes[pointer.at * size_of(buffer.type)], sizeof bits);
    const std::optional<PortableAddress> address = PortableAddress::from(bits);
    pointer.target.reset();
    if (bits == 0) {
      continue;
    }
    if (!address || address->buffer >= test_case.buffers.size()) {
      return false;
    }
    const BufferSpec& target = test_case.buffers[address->buffer];
    if (address->offset % size_of(target.type) != 0) {
      return false;
    }
    pointer.target = {target.name, address->offset / size_of(target.type)};
  }
  return true;
}

/// The case from step `first` on, with what the steps before it leave in the buffers as inputs.
std::optional<Case> starting_at(Case test_case, std::size_t first, const RunCase& run) {
  const std::optional<Execution> head = run(with_steps_through(test_case, first - 1));
  if (!head || head->failure) {
    return std::nullopt;
  }
  const std::vector<Buffer> inputs = make_inputs(test_case);
  for (std::size_t position = 0; position < inputs.size(); ++position) {
    const Buffer& contents = head->buffers[position];
    BufferSpec& buffer = test_case.buffers[position];
    if (contents == inputs[position]) {
      continue;
    }
    buffer.input = contents;
    // A long input then goes to a file of its own.
    buffer.files_digest = digest(contents.bytes);
    if (!aim_pointers(test_case, buffer, contents)) {
      return std::nullopt;
    }
  }
  test_case.steps.erase(test_case.steps.begin(),
                        test_case.steps.begin() + static_cast<std::ptrdiff_t>(first));
  return test_case;
}

/// Nothing unless its one step passes numbers, and every buffer but the variables once and whole.
std::optional<Case> in_short_form(Case test_case) {
  std::vector<BufferSpec> passed;
  for (const Argument& argument : arguments_of(test_case, 0)) {
    const auto* address = std::get_if<BufferAddress>(&argument.form);
    if (const auto* value = std::get_if<Buffer>(&argument.form)) {
      passed.push_back(
          {fmt::format("value{}", passed.size()), value->type, true, value->size(), *value});
    } else if (address != nullptr && address->offset == 0) {
      passed.push_back(test_case.buffers[position_of(test_case, address->buffer)]);
    } else {
      return std::nullopt;
    }
    if (const BufferSpec& last = passed.back();
        !last.variable.empty() || !struct_of(last.name).empty() ||
        std::ranges::count(passed, last.name, &BufferSpec::name) > 1) {
      return std::nullopt;
    }
  }
  std::ranges::copy_if(test_case.buffers, std::back_inserter(passed),
                       [](const BufferSpec& buffer) { return !buffer.variable.empty(); });
  test_case.kernel = std::string(kernel_of(test_case, 0));
  test_case.buffers = std::move(passed);
  test_case.steps = {{test_case.steps[0].launch}};
  return test_case;
}

void drop_unused_buffers(Case& test_case, const Offer& offer) {
  try_edit(test_case, offer, [](Case& edited) { edited = without_unused_buffers(edited); });
  for (auto position = std::ssize(test_case.buffers); position-- > 0;) {
    if (!test_case.buffers[position].variable.empty()) {
      try_edit(test_case, offer,
               [&](Case& edited) { edited.buffers.erase(edited.buffers.begin() + position); });
    }
  }
}

}  // namespace

void drop_steps(Case test_case, const Offer& offer, const RunCase& run) {
  const auto is_taken = [&](const std::optional<Case>& candidate) {
    return candidate && try_edit(test_case, offer, [&](Case& edited) { edited = *candidate; });
  };
  // The last step is the one that fails, so it is the likeliest to do alone.
  for (std::size_t kept = 1; kept < test_case.steps.size(); kept *= 2) {
    if (is_taken(starting_at(test_case, test_case.steps.size() - kept, run))) {
      break;
    }
  }
  for (auto step = std::ssize(test_case.steps); step-- > 0 && test_case.steps.size() > 1;) {
    try_edit(test_case, offer,
             [&](Case& edited) { edited.steps.erase(edited.steps.begin() + step); });
  }
  while (test_case.steps.size() > 1 && is_taken(starting_at(test_case, 1, run))) {
  }
  drop_unused_buffers(test_case, offer);
  if (test_case.steps.size() == 1 && test_case.steps[0].arguments) {
    is_taken(in_short_form(test_case));
  }
}

}  // namespace kerndiff
