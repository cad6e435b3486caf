#include "tests/hardware/kernel.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "harness/support/error.hpp"
#include "harness/support/parallel.hpp"
#include "tests/hardware/operands.hpp"

namespace kerndiff::hardware {
namespace {

using Role = Register::Role;
using Clock = std::chrono::steady_clock;

constexpr std::size_t batch_size = 32;
/// Each one holds a context on the GPU.
constexpr unsigned most_workers = 4;
constexpr Limits batch_limits{.seconds = 20};

/// Calls `visit(register, offset)` for each input and output of a probe. They lie one after another
/// in the kernel's only buffer, from `offset`, which moves past them.
template <class Visit>
void lay_out(const Probe& probe, std::size_t& offset, const Visit& visit) {
  for (const Register& each : registers_of(probe.statements)) {
    if (each.role != Role::temporary) {
      visit(each, offset);
      offset += each.bytes * probe.threads;
    }
  }
}

std::string declaration(const Register& each) {
  const std::string type = each.is_predicate ? "pred" : fmt::format("b{}", 8 * each.bytes);
  return fmt::format("    .reg .{} %{};\n", type, each.name);
}

/// Loads an input or stores an output. A predicate goes by way of a word.
std::string transfer(const Register& each, std::size_t offset) {
  const std::string carrier = each.is_predicate ? "word" : each.name;
  std::string text = fmt::format("    mad.wide.u32 %at, %index, {}, %operands;", each.bytes);
  if (each.role == Role::input) {
    text += fmt::format(" ld.global.b{} %{}, [%at+{}];", 8 * each.bytes, carrier, offset);
    text += each.is_predicate ? fmt::format(" setp.ne.u32 %{}, %word, 0;", each.name) : "";
  } else {
    text += each.is_predicate ? fmt::format(" selp.u32 %word, 1, 0, %{};", each.name) : "";
    text += fmt::format(" st.global.b{} [%at+{}], %{};", 8 * each.bytes, offset, carrier);
  }
  return text + '\n';
}

Script script_of(std::span<const Probe> batch) {
  std::string bytes;
  std::size_t end = 0;
  for (const Probe& probe : batch) {
    auto input = probe.inputs.begin();
    lay_out(probe, end, [&](const Register& each, std::size_t /*offset*/) {
      if (each.role == Role::input) {
        bytes += (input++)->values.bytes;
      } else {
        bytes.append(each.bytes * probe.threads, static_cast<char>(poison_byte));
      }
    });
  }
  const Launch launch{.grid = {static_cast<unsigned>(batch[0].threads / block_size), 1, 1},
                      .block = {block_size, 1, 1}};
  return Script::on_one_buffer("probes", launch,
                               {.name = "operands", .contents = {.bytes = std::move(bytes)}});
}

void collect(std::span<const Probe> batch, const std::string& bytes, std::span<Observation> seen) {
  std::size_t end = 0;
  for (std::size_t index = 0; index < batch.size(); ++index) {
    lay_out(batch[index], end, [&](const Register& each, std::size_t offset) {
      if (each.role == Role::output) {
        const std::size_t size = each.bytes * batch[index].threads;
        seen[index].outputs.push_back({each.name, {each.element, bytes.substr(offset, size)}});
      }
    });
  }
}

void run_batch(Device& device, int card, const std::string& frame, std::span<const Probe> batch,
               std::span<Observation> seen, Clock::time_point deadline) {
  if (Clock::now() > deadline) {
    std::ranges::fill(seen, Observation{.failure = "not tried, for want of time"});
    return;
  }
  const Execution execution =
      device.run({assemble(frame, batch), {.card = card}}, script_of(batch), batch_limits);
  if (!execution.failure) {
    collect(batch, execution.buffers[0].bytes, seen);
  } else if (batch.size() == 1) {
    seen[0].failure =
        fmt::format("{} ({})", execution.failure->message, execution.failure->code_name);
  } else {
    const std::size_t half = batch.size() / 2;
    run_batch(device, card, frame, batch.first(half), seen.first(half), deadline);
    run_batch(device, card, frame, batch.subspan(half), seen.subspan(half), deadline);
  }
}

/// The first CUDA release that has a version of PTX, as a driver numbers it.
int first_cuda_with(int ptx_version) {
  // The two rise together, except that CUDA 12.6 brought no new PTX.
  const int lag = ptx_version > 85 && ptx_version < 90 ? 1 : 0;
  return (ptx_version / 10 + 4) * 1000 + (ptx_version % 10 + lag) * 10;
}

std::string retargeted(std::string frame, const ProbeTarget& target) {
  if (!target.arch.empty()) {
    RE2::Replace(&frame, R"(\.version .*)",
                 fmt::format(".version {}.{}", target.ptx_version / 10, target.ptx_version % 10));
    RE2::Replace(&frame, R"(\.target .*)", ".target " + target.arch);
  }
  return frame;
}

}  // namespace

bool takes(const DeviceDescription& device, const ProbeTarget& target) {
  if (target.arch.empty() || device.is_emulator) {
    return true;
  }
  const int arch = std::stoi(target.arch.substr(std::string_view("sm_").size()));
  return device.cuda_version >= first_cuda_with(target.ptx_version) && device.arch >= arch &&
         (!target.arch.ends_with('a') || device.arch == arch) &&
         (!target.arch.ends_with('f') || device.arch / 10 == arch / 10);
}

std::vector<std::span<const Probe>> batches_of(std::span<const Probe> probes) {
  std::vector<std::span<const Probe>> batches;
  while (!probes.empty()) {
    const std::span<const Probe> most = probes.first(std::min(probes.size(), batch_size));
    const auto stands_apart = [&](const Probe& probe) {
      return probe.runs_alone || probe.target != most[0].target;
    };
    const std::size_t sociable = std::ranges::find_if(most, stands_apart) - most.begin();
    batches.push_back(most.first(std::max<std::size_t>(sociable, 1)));
    probes = probes.subspan(batches.back().size());
  }
  return batches;
}

std::string assemble(const std::string& frame, std::span<const Probe> batch) {
  std::string text;
  std::size_t end = 0;
  for (const Probe& probe : batch) {
    // The barrier gathers the threads, and frees shared memory for the next probe.
    text += text.empty() ? "{\n" : "  barrier.sync 15;\n  {\n";
    for (const Register& each : registers_of(probe.statements)) {
      text += declaration(each);
    }
    std::string stores;
    lay_out(probe, end, [&](const Register& each, std::size_t offset) {
      (each.role == Role::input ? text : stores) += transfer(each, offset);
    });
    text += fmt::format("    {}\n{}  }}\n", probe.statements, stores);
  }
  constexpr std::string_view marker = "// PROBES\n";
  std::string module = retargeted(frame, batch.front().target);
  return module.replace(module.find(marker), marker.size(), text);
}

std::vector<Observation> observe(const Driver& driver, const std::string& frame,
                                 std::span<const Probe> probes, double seconds) {
  const auto deadline = Clock::now() + std::chrono::milliseconds(std::lround(1000 * seconds));
  if (const auto failure = driver.make_device().load(frame, batch_limits).failure) {
    throw Error("{} cannot load even a kernel without probes: {}", driver.device.name,
                failure->message);
  }
  const std::vector<std::span<const Probe>> batches = batches_of(probes);
  const unsigned workers = driver.device.is_exclusive ? 1 : std::min(usable_cores(), most_workers);
  std::vector<Observation> seen(probes.size());
  // A device's process ends with the thread that started it, so each thread has its own.
  parallel_for(workers, workers, [&](std::size_t worker) {
    Device device = driver.make_device();
    for (std::size_t index = worker; index < batches.size(); index += workers) {
      const std::span<const Probe> batch = batches[index];
      const auto results = std::span(seen).subspan(batch.data() - probes.data(), batch.size());
      if (takes(driver.device, batch[0].target)) {
        run_batch(device, driver.device.is_chosen_card ? driver.device.arch : 0, frame, batch,
                  results, deadline);
      } else {
        std::ranges::fill(results, Observation{.failure = "not tried, for want of its target"});
      }
    }
  });
  return seen;
}

}  // namespace kerndiff::hardware
