// kerndiff-host: loads a case's host build, runs its steps once, and reports how that ended.

#include <unistd.h>
#include <cstring>
#include <list>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <map>
#include <vector>

#include "harness/model/volume.hpp"
#include "harness/support/channel.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/support/wire.hpp"
#include "reference/shim/runtime.hpp"
#include "reference/worker/library.hpp"
#include "reference/worker/math_bias.hpp"
#include "reference/worker/memory.hpp"
#include "reference/worker/printing.hpp"
#include "reference/worker/races.hpp"
#include "reference/worker/report.hpp"
#include "reference/worker/sanitizers.hpp"
#include "reference/worker/scheduler.hpp"
#include "reference/worker/shared_areas.hpp"
#include "reference/worker/terms.hpp"
#include "reference/worker/undefined.hpp"

namespace kerndiff {
namespace {

/// One for each buffer, and then the dynamic shared memories. Signal handlers read it.
std::vector<GuardedMemory> memories;
std::size_t running_step = 0;
std::size_t step_count = 0;

struct Tripped {
  std::string first_line;
  std::uint64_t threads = 0;
};

/// The assertions that have failed, by the addresses of their strings and their line.
std::map<std::tuple<const char*, const char*, int>, Tripped> tripped;

HostResult assertion_result() {
  HostResult result{.fault = ErrorClass::assertion};
  for (const auto& [place, assertion] : tripped) {
    result.assertions.read(assertion.first_line, assertion.threads);
  }
  const std::vector<FailedAssertion>& failed = result.assertions.failed;
  result.fault_message = failed.empty() ? "an assertion failed" : failed[0].message;
  return result;
}

std::string describe_address(const void* address) {
  for (const GuardedMemory& memory : memories) {
    if (const auto description = memory.describe(address)) {
      return *description;
    }
  }
  return "an address outside every buffer";
}

/// The signals are the kernel's own doing, so no lock is held that this could need.
void on_signal(int signal, siginfo_t* details, void* /*context*/) {
  if (signal == SIGFPE) {
    report_problem(
        ReferenceProblem::Kind::erratic,
        fmt::format(
            "{} divides an integer by zero or overflows a division, which C++ leaves undefined",
            running_thread()));
  }
  report_fault(ErrorClass::illegal_address,
               fmt::format("{} accesses {}", running_thread(), describe_address(details->si_addr)));
}

void catch_signals() {
  // A stack of its own lets the handler run after an overflow too.
  static std::array<char, 256 * std::size_t{1024}> stack;
  const stack_t alternate{.ss_sp = stack.data(), .ss_size = stack.size()};
  checked(sigaltstack(&alternate, nullptr), "set a signal stack");
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE}) {
    checked(sigaction(signal, &action, nullptr), "catch a signal");
  }
}

/// Gives each buffer its memory and its contents.
AddressTable set_up_buffers(HostJob& job, const HostLibrary& library) {
  AddressTable table;
  for (const ScriptBuffer& buffer : job.script.buffers) {
    const std::string label = fmt::format("'{}'", buffer.name);
    if (buffer.variable.empty()) {
      memories.emplace_back(label, buffer.contents.bytes,
                            job.treatments[memories.size()].other_slack);
    } else {
      memories.emplace_back(label, library.storage_of(buffer));
    }
    const std::span<char> bytes = memories.back().bytes();
    if (!buffer.variable.empty() && !buffer.keeps_initial_value) {
      std::ranges::copy(buffer.contents.bytes, bytes.begin());
    }
    table.add(buffer.by_value ? 0 : reinterpret_cast<std::uintptr_t>(bytes.data()), bytes.size());
  }
  for (std::size_t index = 0; index < job.script.buffers.size(); ++index) {
    const ScriptBuffer& buffer = job.script.buffers[index];
    table.to_real(memories[index].bytes(), buffer.pointers);
    if (job.treatments[index].ulp_of_terms) {
      follow_terms(memories[index].bytes(), buffer.contents.type);
    }
  }
  return table;
}

/// One for each block that is ever resident.
std::vector<GuardedMemory> make_dynamic_shared(const Script& script) {
  std::uint32_t bytes = 0;
  std::uint64_t blocks = 1;
  for (const ScriptStep& step : script.steps) {
    bytes = std::max(bytes, step.launch.shared_bytes);
    blocks = std::max(blocks, volume_of(step.launch.residents()));
  }
  std::vector<GuardedMemory> all;
  while (all.size() < blocks) {
    all.emplace_back("dynamic shared memory", std::string(bytes, '\0'), false);
  }
  return all;
}

runtime::Texture host_texture(const ScriptBuffer& buffer, char* texels) {
  const TextureSpec& spec = buffer.texture.value();
  const ScalarType type = buffer.contents.type;
  const std::vector<std::uint64_t> extents = spec.three_extents();
  const auto along = [&](std::size_t axis) {
    return std::max(static_cast<long>(extents[axis]), 1L);
  };
  const auto width =
      static_cast<long>(buffer.contents.size() / spec.channels) / along(1) / along(2);
  return {texels,
          {width, along(1), along(2)},
          static_cast<int>(spec.channels),
          static_cast<int>(size_of(type)),
          is_float(type),
          is_signed_integer(type),
          static_cast<runtime::Texture::Address>(spec.address),
          spec.filters,
          spec.is_normalized,
          spec.reads_floats};
}

void run_step(const HostJob& job, const ScriptStep& step, const HostLibrary& library,
              const AddressTable& table) {
  struct alignas(256) Line {
    std::array<char, 256> bytes;
  };
  const runtime::Kernel kernel = library.kernel_for(step);
  std::vector<std::vector<Line>> storage;
  std::vector<void*> parameters;
  std::list<runtime::Texture> textures;
  for (const PackedArgument& argument : step.arguments) {
    const std::string& bytes = argument.contents.bytes;
    auto* const copy =
        reinterpret_cast<char*>(storage.emplace_back(bytes.size() / sizeof(Line) + 1).data());
    std::ranges::copy(bytes, copy);
    table.to_real({copy, bytes.size()}, argument.pointers);
    for (const std::size_t at : argument.descriptors) {
      const std::size_t index = argument.target_at(at).buffer;
      runtime::Texture& texture = textures.emplace_back(
          host_texture(job.script.buffers[index], memories[index].bytes().data()));
      mark_initialised(&texture, sizeof texture);
      const auto handle = reinterpret_cast<std::uintptr_t>(&texture);
      std::memcpy(copy + at, &handle, sizeof handle);
    }
    mark_initialised(copy, bytes.size());
    parameters.push_back(copy);
  }
  mark_initialised(static_cast<void*>(parameters.data()), parameters.size() * sizeof(void*));
  const auto prepare = [&] { find_shared_variables(kernel.anchor()); };
  run_grid(job, step.launch, prepare, [&] {
    kernel.run(parameters.data());
    settle_last_write();
  });
  for (const GuardedMemory& memory : memories) {
    if (const char* stray = memory.find_stray_write()) {
      report_fault(ErrorClass::illegal_address, "the kernel writes " + describe_address(stray));
    }
  }
}

[[noreturn]] void run_job(HostJob job) {
  const std::vector<GuardedMemory> dynamic_shared = make_dynamic_shared(job.script);
  set_dynamic_shared(dynamic_shared);
  const HostLibrary library(job.library);
  const AddressTable table = set_up_buffers(job, library);
  memories.insert(memories.end(), dynamic_shared.begin(), dynamic_shared.end());
  catch_signals();
  if (job.seeks_races) {
    watch_for_races(std::span(memories).first(job.script.buffers.size()));
  }
  set_math_freedoms(job.freedoms);
  step_count = job.script.steps.size();
  // An assert ends a context, so no step follows it.
  for (std::size_t step = 0; step < step_count && tripped.empty(); ++step) {
    running_step = step;
    const Launch& launch = job.script.steps[step].launch;
    const auto dynamic =
        std::span(memories).subspan(job.script.buffers.size(), volume_of(launch.residents()));
    for (GuardedMemory& memory : dynamic) {
      memory.reset(launch.shared_bytes);
    }
    set_dynamic_shared(dynamic);
    run_step(job, job.script.steps[step], library, table);
  }

  HostResult result{.printed = finish_printing(),
                    .math = math_used(),
                    .undefined = first_undefined_operation(),
                    .barriers = barriers_passed()};
  for (std::size_t index = 0; index < job.script.buffers.size(); ++index) {
    ScriptBuffer& buffer = job.script.buffers[index];
    if (!buffer.by_value) {
      check_initialised(memories[index], job.treatments[index].ignored.bytes);
    }
    const std::optional<std::uint64_t> ulp = job.treatments[index].ulp_of_terms;
    result.sums.push_back(ulp ? bounds_of_sums(memories[index].bytes(), *ulp) : SumBounds{});
    std::ranges::copy(memories[index].bytes(), buffer.contents.bytes.begin());
    table.to_portable(buffer.contents.bytes, buffer.pointers);
    result.buffers.push_back(std::move(buffer.contents));
  }
  report(result);
}

/// Says in which step a run stopped.
HostResult with_step(HostResult result) {
  result.fault_step = running_step;
  std::string& cause = result.problem ? result.problem->detail
                       : result.fault ? result.fault_message
                                      : result.race;
  if (step_count > 1 && !cause.empty()) {
    cause += fmt::format(", in step {}", running_step + 1);
  }
  return result;
}

/// NVRTC writes a parameter as "int *", where g++ writes "int*".
std::string spaced_like_nvrtc(std::string_view signature) {
  std::string spaced;
  for (const char character : signature) {
    const bool follows_type =
        !spaced.empty() && (std::isalnum(spaced.back()) != 0 || spaced.back() == '>');
    if (follows_type && (character == '*' || character == '&')) {
      spaced += ' ';
    }
    spaced += character;
  }
  return spaced;
}

const Channel& parent() {
  static const Channel channel = Channel::to_parent();
  return channel;
}

}  // namespace

void report(const HostResult& result) {
  if (tripped.empty()) {
    parent().send(result.completed() ? to_wire(result) : to_wire(with_step(result)));
  } else {
    HostResult asserted = assertion_result();
    asserted.assertions.is_complete = result.completed();
    parent().send(to_wire(with_step(asserted)));
  }
  _exit(0);
}

void runtime::give_up(const char* cause) {
  report_problem(ReferenceProblem::Kind::no_host_build, cause);
}

void runtime::trap() {
  report_fault(ErrorClass::trap, running_thread() + " traps");
}

void runtime::fail_assertion(const char* expression, const char* file, int line,
                             const char* function) {
  Tripped& assertion = tripped[{expression, file, line}];
  if (assertion.threads++ == 0) {
    assertion.first_line = fmt::format("{}:{}: {}: {} Assertion `{}` failed.", file, line,
                                       spaced_like_nvrtc(function), running_thread(), expression);
    if (tripped.size() == 1) {
      HostResult first = assertion_result();
      first.is_provisional = true;
      parent().send(to_wire(with_step(first)));
    }
  }
  abandon_thread();
}

/// Code built with -fsanitize=alignment calls this, by the name that the sanitizer gives it.
[[noreturn]] void on_misaligned_access(const void* site, const void* address) __asm__(
    "__ubsan_handle_type_mismatch_v1_abort");

void on_misaligned_access(const void* /*site*/, const void* address) {
  report_fault(ErrorClass::misaligned_address,
               fmt::format("{} makes a misaligned access to {}", running_thread(),
                           describe_address(address)));
}

}  // namespace kerndiff

int main() {
  kerndiff::trust_own_calls();
  try {
    kerndiff::run_job(kerndiff::from_wire<kerndiff::HostJob>(kerndiff::parent().receive().value()));
  } catch (const std::exception& failure) {
    std::fputs(failure.what(), stderr);
    return 1;
  }
}
