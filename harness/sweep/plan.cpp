#include "harness/sweep/plan.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "harness/jit/diagnostics.hpp"
#include "harness/judge/verdict.hpp"
#include "harness/ptx/lexer.hpp"
#include "harness/support/text.hpp"
#include "reference/oracle.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t fast_chunk = largest_column / sizeof(Bits);
constexpr std::size_t exact_chunk = sweep_block;

InputBudget budget_for(const Sweep& sweep, Depth depth, bool has_fast_tier) {
  constexpr std::array<InputBudget, 3> fast{
      {{1 << 16, 1 << 16}, {1 << 24, 1 << 24}, {sweep_size_limit, 1 << 28}}};
  constexpr std::array<InputBudget, 3> exact{
      {{1 << 13, 1 << 13}, {1 << 20, 1 << 20}, {1 << 22, 1 << 22}}};
  InputBudget budget = (has_fast_tier ? fast : exact)[static_cast<std::size_t>(depth)];
  budget.sample /= sweep.is_slow ? 16 : 1;
  return budget;
}

/// To the emulator, PTX is the same whatever its comments, its layout and its stated version.
std::string emulated_identity(std::string_view ptx) {
  std::string words;
  for (ptx::Lexer lexer(ptx); !lexer.is_done(); lexer.advance()) {
    if (!lexer.accept(".version")) {
      words.append(lexer.peek().text) += ' ';
    }
  }
  return digest(words);
}

/// The judge wipes undefined results, so releases that differ in which those are cannot share any.
bool varies_in_what_is_undefined(const Sweep& sweep) {
  return std::ranges::any_of(sweep.outputs, [](const SweepOutput& output) {
    const auto is_dated = [](const Bound& one) { return !one.from.empty() || !one.before.empty(); };
    return std::ranges::count(output.bounds, Bound::Kind::undefined, &Bound::kind) > 0 &&
           std::ranges::any_of(output.bounds, is_dated);
  });
}

}  // namespace

SweepPlan::SweepPlan(const SweepRequest& request, std::span<const std::vector<CaseBuild>> builds,
                     Executor& executor)
    : test_case(*request.test_case),
      sweep(*test_case.sweep),
      limits(request.cells[0][0].setting.limits.for_run(test_case)),
      has_fast_tier(Oracle(sweep).has_fast_tier()),
      inputs(sweep, budget_for(sweep, request.cells[0][0].setting.depth, has_fast_tier)),
      chunk_size(has_fast_tier || sweep.is_constant ? fast_chunk : exact_chunk) {
  for (std::size_t driver = 0; driver < request.cells[0].size(); ++driver) {
    for (std::size_t toolkit = 0; toolkit < request.cells.size(); ++toolkit) {
      SweepSubject subject{toolkit, &request.cells[toolkit][driver]};
      const Setting& setting = subject.cell->setting;
      for (const SweepOutput& output : sweep.outputs) {
        subject.bounds.push_back(bounds_for(output, setting.toolkit.version));
      }
      if (const CaseBuild& built = builds[toolkit][driver]; built.verdict) {
        subject.verdict = built.verdict;
      } else if (const auto refusal = refusal_of(setting.target.arch, setting.target.route,
                                                 setting.toolkit.version, setting.driver.device)) {
        subject.verdict = judge_failure(test_case, *refusal);
      } else {
        enrol(subject, built.run.code, executor.devices(setting.driver));
      }
      subjects.push_back(std::move(subject));
    }
  }
  assign_slots();
}

void SweepPlan::enrol(SweepSubject& subject, const Compilation& code, DevicePool& pool) {
  // A GPU's driver compiles the code anew, and may go by anything in it.
  const bool is_emulator = pool.driver().device.is_emulator;
  const std::string& image = code.image_for(is_emulator);
  const bool may_share = is_emulator && &image == &code.ptx && !varies_in_what_is_undefined(sweep);
  const std::string identity = may_share ? emulated_identity(image) : digest(image);
  const auto same = std::ranges::find_if(programs, [&](const SweepProgram& program) {
    return may_share && program.devices == &pool && program.identity == identity;
  });
  subject.program = same - programs.begin();
  if (same == programs.end()) {
    programs.push_back({&pool, image, identity});
  } else if (const auto failure =
                 pool.use([&](Device& device) { return device.load(image, limits); }).failure) {
    // Its PTX version may be too new.
    subject.verdict = judge_failure(test_case, with_driver_log_read(*failure));
    return;
  }
  subject.judged_as = std::ranges::find_if(subjects,
                                           [&](const SweepSubject& other) {
                                             return !other.verdict &&
                                                    other.program == subject.program &&
                                                    other.bounds == subject.bounds;
                                           }) -
                      subjects.begin();
  if (subject.toolkit > 0 && !subjects.back().verdict &&
      subjects.back().program != subject.program) {
    subject.neighbour = subjects.size() - 1;
  }
}

void SweepPlan::assign_slots() {
  // The last subject that reads each slot. A program's results serve the next subject's drift too.
  std::vector<std::size_t> busy_until;
  for (std::size_t program = 0; program < programs.size(); ++program) {
    const auto runs_it = [&](const SweepSubject& one) {
      return !one.verdict && one.program == program;
    };
    const std::size_t first = std::ranges::find_if(subjects, runs_it) - subjects.begin();
    const std::size_t end =
        subjects.rend() - std::find_if(subjects.rbegin(), subjects.rend(), runs_it);
    const auto free =
        std::ranges::find_if(busy_until, [&](std::size_t last) { return last < first; });
    programs[program].slot = free - busy_until.begin();
    (free == busy_until.end() ? busy_until.emplace_back() : *free) = end;
  }
}

ChunkPlace SweepPlan::chunk_at_turn(std::uint64_t turn) const {
  const std::uint64_t chunks = chunk_count();
  auto stride = static_cast<std::uint64_t>(static_cast<double>(chunks) / std::numbers::phi);
  while (std::gcd(stride, chunks) != 1) {
    ++stride;
  }
  const std::uint64_t first = turn * stride % chunks * chunk_size;
  return {first, std::min<std::uint64_t>(chunk_size, inputs.count() - first), turn * chunk_size};
}

}  // namespace kerndiff
