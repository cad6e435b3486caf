#include "harness/sweep/lane.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/case/tables/sweep_source.hpp"
#include "harness/judge/second_opinion.hpp"

namespace kerndiff {
namespace {

constexpr std::uint32_t block_threads = 256;

void merge_into(Execution& known, const Execution& more) {
  known.failure = known.failure ? known.failure : more.failure;
  known.approximated = known.approximated || more.approximated;
  known.fusable = known.fusable || more.fusable;
  known.instructions += more.instructions;
}

template <class Tally>
void merge_into(std::vector<std::vector<Tally>>& known,
                const std::vector<std::vector<Tally>>& more) {
  for (std::size_t subject = 0; subject < known.size(); ++subject) {
    for (std::size_t output = 0; output < known[subject].size(); ++output) {
      known[subject][output].merge(more[subject][output]);
    }
  }
}

Bits with_canonical_nan(ScalarType type, Bits bits) {
  return is_nan(type, bits) ? canonical_nan(type) : bits;
}

}  // namespace

SweepFigures SweepFigures::blank(const SweepPlan& plan) {
  SweepFigures figures{std::vector<Execution>(plan.programs.size())};
  for (const SweepSubject& subject : plan.subjects) {
    const bool is_judged = !subject.verdict && subject.judged_as == figures.tallies.size();
    figures.tallies.emplace_back(is_judged ? plan.sweep.outputs.size() : 0);
    figures.drifts.emplace_back(subject.neighbour ? plan.sweep.outputs.size() : 0);
  }
  return figures;
}

void SweepFigures::merge(const SweepFigures& other) {
  for (std::size_t program = 0; program < executions.size(); ++program) {
    merge_into(executions[program], other.executions[program]);
  }
  merge_into(tallies, other.tallies);
  merge_into(drifts, other.drifts);
}

std::size_t lane_memory_size(std::size_t toolkits) {
  return largest_column * (most_operands + most_outputs * (toolkits + 2));
}

SweepLane::SweepLane(const SweepPlan& plan, const SharedMemory& memory)
    : plan_(plan),
      memory_(memory),
      oracle_(plan.sweep),
      figures_(SweepFigures::blank(plan)),
      truths_(plan.sweep.outputs.size()) {
  for (const Operand& operand : plan.sweep.operands) {
    operands_.push_back({operand.type, &memory.bytes()[operands_.size() * largest_column]});
  }
}

Column SweepLane::output_column(std::size_t slot, std::size_t output) const {
  const std::size_t column = operands_.size() + (slot + 1) * truths_.size() + output;
  return {plan_.sweep.outputs[output].type, &memory_.bytes()[column * largest_column]};
}

void SweepLane::consult_oracle() {
  if (!std::exchange(has_truths_, true)) {
    oracle_.tell(operands_, place_.count, truths_);
  }
}

Execution SweepLane::launch(const SweepProgram& program, const Emulation& emulation,
                            std::size_t slot) {
  const bool is_constant = plan_.sweep.is_constant;
  const auto blocks =
      static_cast<std::uint32_t>((place_.count + block_threads - 1) / block_threads);
  const std::size_t length = is_constant ? place_.count : std::size_t{blocks} * block_threads;
  ChunkLaunch request{
      .identity = fmt::format("{} {} {}", program.identity, static_cast<int>(emulation.bias),
                              emulation.fused),
      .family = plan_.programs[0].identity,
      .kernel = std::string(sweep_kernel),
      .shape = is_constant ? Launch{} : Launch{{blocks, 1, 1}, {block_threads, 1, 1}},
      .memory = memory_.name()};
  const auto add_buffer = [&](Column column, bool is_output) {
    request.buffers.push_back({static_cast<std::size_t>(column.data - memory_.bytes().data()),
                               length * size_of(column.type), is_output});
  };
  for (std::size_t output = 0; output < truths_.size(); ++output) {
    add_buffer(output_column(slot, output), true);
  }
  for (std::size_t operand = 0; operand < operands_.size() && !is_constant; ++operand) {
    add_buffer(operands_[operand], false);
  }
  // The reference overlaps with the device. Where workers are scarce, other lanes see to that.
  DevicePool& pool = *program.devices;
  if (!pool.has_one_for_each_thread()) {
    consult_oracle();
  }
  return pool.use([&](Device& device) {
    return device.run_chunk(
        std::move(request), [&] { return ModuleLoad{program.image, emulation}; }, plan_.limits,
        [&] { consult_oracle(); });
  });
}

ChunkJudge SweepLane::judge_of(const SweepSubject& subject, std::size_t output) const {
  return {plan_.sweep, plan_.sweep.outputs[output], subject.bounds[output], operands_,
          truths_[output]};
}

std::vector<bool> SweepLane::find_open(const SweepProgram& program, const Execution& execution,
                                       const ChunkJudge& judge, std::size_t output,
                                       std::span<const std::uint32_t> wrong) {
  std::vector<bool> is_open(wrong.size(), !execution.unspecified.empty());
  const Column own = output_column(program.slot, output);
  const Column other = output_column(spare_slot, output);
  for (const Emulation& emulation : other_legal_runs(execution)) {
    if (std::ranges::count(is_open, false) == 0 || launch(program, emulation, spare_slot).failure) {
      break;
    }
    for (std::size_t position = 0; position < wrong.size(); ++position) {
      const std::size_t index = wrong[position];
      const Bits got = with_canonical_nan(other.type, other[index]);
      const Finding finding = judge.judge(index, got);
      // If the unit's limit overshoots the right value, something within the limit may hit it.
      const double want = to_double(own.type, finding.truth.want);
      const auto side = [&](Bits bits) { return to_double(own.type, bits) <=> want; };
      const bool overshoots = emulation.bias != Emulation::Bias::nearest &&
                              ((std::is_lt(side(own[index])) && std::is_gt(side(got))) ||
                               (std::is_gt(side(own[index])) && std::is_lt(side(got))));
      is_open[position] = is_open[position] || !finding.is_wrong() || overshoots;
    }
  }
  return is_open;
}

void SweepLane::judge(std::size_t subject, const Execution& execution) {
  const SweepProgram& program = plan_.programs[plan_.subjects[subject].program];
  for (std::size_t output = 0; output < figures_.tallies[subject].size(); ++output) {
    const ChunkJudge judge = judge_of(plan_.subjects[subject], output);
    const Column got = output_column(program.slot, output);
    SweepTally& tally = figures_.tallies[subject][output];
    const std::vector<std::uint32_t> wrong = tally.add(judge, place_, got);
    const std::vector<bool> is_open = find_open(program, execution, judge, output, wrong);
    for (std::size_t position = 0; position < wrong.size(); ++position) {
      tally.add_mismatch(judge, place_, wrong[position], got[wrong[position]], is_open[position]);
    }
  }
}

bool SweepLane::take(const ChunkPlace& place) {
  place_ = place;
  has_truths_ = false;
  plan_.inputs.fill(place.first, place.count, operands_);
  // The spare threads of the last block repeat an input, as a stray one might take them very long.
  for (const Column operand : operands_) {
    for (std::size_t index = place.count; index % block_threads != 0; ++index) {
      operand.set(index, operand[0]);
    }
  }
  std::vector<std::optional<Execution>> executions(plan_.programs.size());
  const auto has_failed = [&](const SweepSubject& subject) {
    return subject.verdict || figures_.executions[subject.program].failure;
  };
  for (std::size_t position = 0; position < plan_.subjects.size(); ++position) {
    const SweepSubject& subject = plan_.subjects[position];
    if (!has_failed(subject) && !executions[subject.program]) {
      const SweepProgram& program = plan_.programs[subject.program];
      executions[subject.program] = launch(program, {}, program.slot);
      merge_into(figures_.executions[subject.program], *executions[subject.program]);
    }
    if (has_failed(subject)) {
      continue;
    }
    judge(position, *executions[subject.program]);
    if (subject.neighbour && !has_failed(plan_.subjects[*subject.neighbour])) {
      const std::size_t earlier = plan_.programs[plan_.subjects[*subject.neighbour].program].slot;
      for (std::size_t output = 0; output < truths_.size(); ++output) {
        figures_.drifts[position][output].add(
            judge_of(subject, output), place, output_column(earlier, output),
            output_column(plan_.programs[subject.program].slot, output));
      }
    }
  }
  return !std::ranges::all_of(plan_.subjects, has_failed);
}

}  // namespace kerndiff
