#include "reference/host/host.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "harness/support/wire.hpp"
#include "reference/host/build.hpp"
#include "reference/host/job.hpp"

namespace kerndiff {
namespace {

// The limits of the most generous GPU.
constexpr std::array<std::uint32_t, 3> largest_grid{0x7fffffff, 65535, 65535};
constexpr std::array<std::uint32_t, 3> largest_block{1024, 1024, 64};
constexpr std::uint32_t most_threads_in_block = 1024;
constexpr std::uint32_t most_shared_bytes = 227 * 1024;

using Indices = std::span<const std::size_t>;

constexpr auto other_poison_byte = static_cast<unsigned char>(~poison_byte);

std::optional<std::string> why_impossible(const Launch& launch) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (launch.grid[axis] == 0 || launch.grid[axis] > largest_grid[axis]) {
      return fmt::format("grid[{}] is {}, outside 1 to {}", axis, launch.grid[axis],
                         largest_grid[axis]);
    }
    if (launch.block[axis] == 0 || launch.block[axis] > largest_block[axis]) {
      return fmt::format("block[{}] is {}, outside 1 to {}", axis, launch.block[axis],
                         largest_block[axis]);
    }
  }
  const std::uint32_t threads = launch.block[0] * launch.block[1] * launch.block[2];
  if (threads > most_threads_in_block) {
    return fmt::format("a block has {} threads, more than {}", threads, most_threads_in_block);
  }
  if (launch.shared_bytes > most_shared_bytes) {
    return fmt::format("shared_bytes is {}, more than {}", launch.shared_bytes, most_shared_bytes);
  }
  return std::nullopt;
}

/// Each run has a process of its own, and so fresh globals.
HostResult run(const HostJob& job, const Limits& limits) {
  Child worker(Command{{installed_path("libexec/kerndiff/kerndiff-host")}});
  Outcome outcome = worker.call(to_wire(job), limits);
  if (outcome.reply) {
    return from_wire<HostResult>(std::move(*outcome.reply));
  }
  std::string cause = "the kernel's host build " + describe(outcome.ending);
  if (const std::string_view said = trim(outcome.err); !said.empty()) {
    cause += fmt::format(" ({})", printable(shortened(split(said, '\n').front(), 200)));
  }
  return {.problem = beyond_host(cause)};
}

HostResult run_with_other_poison(HostJob job, const Limits& limits, Indices buffers) {
  for (const std::size_t index : buffers) {
    std::ranges::fill(job.arguments[index].contents.bytes, static_cast<char>(other_poison_byte));
  }
  return run(job, limits);
}

/// Whether two results differ only in bits that each kept from its poison, as after a write to a
/// bit-field. Arithmetic on a float can flip single bits too, so there only whole bytes count.
bool differs_by_kept_poison(const Buffer& first, const Buffer& second) {
  return std::ranges::equal(first.bytes, second.bytes, [&](unsigned char one, unsigned char other) {
    const int kept = one ^ other;
    return ((one ^ poison_byte) & kept) == 0 &&
           (!is_float(first.type) || kept == 0 || kept == 0xff);
  });
}

/// Whether other poison in the `repoisoned` buffers did more than stay where it was.
bool shows_read(const HostResult& first, const HostResult& second, Indices repoisoned) {
  if (!second.completed()) {
    return true;
  }
  for (std::size_t index = 0; index < first.buffers.size(); ++index) {
    const bool unaffected =
        std::ranges::count(repoisoned, index) != 0
            ? differs_by_kept_poison(first.buffers[index], second.buffers[index])
            : first.buffers[index] == second.buffers[index];
    if (!unaffected) {
      return true;
    }
  }
  return false;
}

/// Poison that a kernel copies from one buffer to another looks as if it was left alone. So where
/// there is any difference, the buffers are tried one at a time.
std::optional<std::size_t> find_read_buffer(const HostJob& job, const Limits& limits,
                                            Indices poisoned, const HostResult& first,
                                            const HostResult& second) {
  if (poisoned.size() > 1 && first.buffers != second.buffers) {
    for (const std::size_t& suspect : poisoned) {
      const Indices alone(&suspect, 1);
      if (shows_read(first, run_with_other_poison(job, limits, alone), alone)) {
        return suspect;
      }
    }
  }
  return shows_read(first, second, poisoned) ? std::optional(poisoned.front()) : std::nullopt;
}

std::vector<bool> find_unwritten(const Buffer& first, const Buffer& second) {
  std::vector<bool> unwritten;
  for (std::size_t element = 0; element < first.size(); ++element) {
    if ((first[element] ^ second[element]) == all_bits(first.type)) {
      unwritten.resize(first.size());
      unwritten[element] = true;
    }
  }
  return unwritten;
}

Expectation observe(const Case& test_case, const HostJob& job, const Limits& limits) {
  const HostResult first = run(job, limits);
  if (!first.completed()) {
    return {first.problem, first.fault, first.fault_message};
  }
  Expectation expectation;
  std::vector<std::size_t> poisoned;
  for (std::size_t index = 0; index < test_case.arguments.size(); ++index) {
    const Argument& argument = test_case.arguments[index];
    const bool is_output = !argument.has_input() ||
                           argument.tolerance.kind != Tolerance::Kind::equal_bits ||
                           first.buffers[index] != job.arguments[index].contents;
    expectation.buffers.push_back({first.buffers[index], is_output && !argument.by_value});
    if (!argument.has_input()) {
      poisoned.push_back(index);
    }
  }
  if (poisoned.empty()) {
    return expectation;
  }
  const HostResult second = run_with_other_poison(job, limits, poisoned);
  if (!second.problem.empty()) {
    return {second.problem};
  }
  if (const auto read = find_read_buffer(job, limits, poisoned, first, second)) {
    return {fmt::format("the kernel reads '{}' before it writes it; give that buffer an `input`",
                        test_case.arguments[*read].name)};
  }
  for (const std::size_t index : poisoned) {
    expectation.buffers[index].unwritten =
        find_unwritten(first.buffers[index], second.buffers[index]);
  }
  return expectation;
}

}  // namespace

Expectation run_on_host(const Case& test_case, std::span<const Buffer> inputs,
                        const HostSettings& settings) {
  if (test_case.language != Language::cuda) {
    return {beyond_host("the host can build only CUDA C++")};
  }
  const Launch launch = test_case.launch.value_or(Launch{});
  if (const auto reason = why_impossible(launch)) {
    return {
        fmt::format("no GPU can launch this: {}; change `launch`, or `expect` a launch error "
                    "and state the result with `expected` or `reference`",
                    *reason)};
  }
  const HostBuild build = build_for_host(test_case, settings);
  if (!build.failure.empty()) {
    return {beyond_host(build.failure)};
  }
  HostJob job{build.library, launch};
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const Argument& argument = test_case.arguments[index];
    job.arguments.push_back({argument.name, argument.by_value, inputs[index]});
  }
  return observe(test_case, job, settings.limits);
}

}  // namespace kerndiff
