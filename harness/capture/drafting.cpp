#include "harness/capture/drafting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/capture/cutting.hpp"
#include "harness/capture/dependence.hpp"
#include "harness/case/inputs.hpp"
#include "harness/case/source.hpp"
#include "harness/model/steps.hpp"
#include "harness/scaffold/newer_nvvm.hpp"
#include "harness/scaffold/proposal.hpp"
#include "harness/scaffold/rule_choice.hpp"
#include "harness/scaffold/widening.hpp"

namespace kerndiff::capture {
namespace {

/// Ends the drafting of a launch.
struct LeftOut {
  Omission omission;
};

[[noreturn]] void leave_out(Unsuitable cause, std::string detail = "") {
  throw LeftOut{{cause, std::move(detail)}};
}

void require_usable(const Replay& replay) {
  const std::optional<Failure>& failure = replay.execution.failure;
  if (failure && !replay.is_defined()) {
    using enum Failure::Kind;
    const bool is_beyond_us = failure->kind == unsupported || failure->stage == Stage::load;
    leave_out(failure->kind == timeout ? Unsuitable::too_slow
              : is_beyond_us           ? Unsuitable::unsupported
                                       : Unsuitable::device_fault,
              failure->kind == timeout ? "" : failure->message);
  }
  if (!replay.is_defined()) {
    leave_out(Unsuitable::hazard, replay.execution.hazard);
  }
  if (!replay.has_effect) {
    leave_out(Unsuitable::no_effect);
  }
  if (replay.snapshot.bytes() > max_case_bytes) {
    leave_out(Unsuitable::too_large);
  }
}

Snapshot with_views(const Snapshot& snapshot, const Subject& subject) {
  if (subject.survey.loads_handles) {
    leave_out(Unsuitable::stored_handles);
  }
  return snapshot.with_views(subject.slots);
}

/// Whether nearly all that is not zero has a size that programs compute with. Integers, small or
/// random, do not look so.
bool looks_like(ScalarType type, const std::string& bytes) {
  if (bytes.size() % size_of(type) != 0) {
    return false;
  }
  const Buffer values{type, bytes};
  std::size_t plausible = 0;
  std::size_t others = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const double size = std::abs(to_double(type, values[index]));
    if (size != 0) {
      ++(size > 1e-12 && size < 1e12 ? plausible : others);
    }
  }
  return plausible > 8 * others;
}

/// The elements that the kernel changed, or all if it changed none.
std::string telling_bytes(const std::string& before, const std::string& after) {
  std::string changed;
  for (std::size_t at = 0; at + pointer_size <= after.size(); at += pointer_size) {
    if (word_at(before, at) != word_at(after, at)) {
      changed.append(after, at, pointer_size);
    }
  }
  return changed.empty() ? after : changed;
}

class Drafter {
 public:
  Drafter(Executor& executor, const Setting& setting, const Case& bare, const Snapshot& snapshot,
          const DraftingOptions& options)
      : executor_(executor),
        setting_(setting),
        options_(options),
        prober_(executor, setting, bare, {}),
        recorded_(with_views(snapshot, prober_.subject())),
        signature_(prober_, bare, recorded_),
        replay_(replay_small(prober_, signature_, recorded_, options.keeps_size)),
        layout_(replay_.layout),
        plain_(replay_.execution) {}

  CapturedCase make() && {
    Draft draft = draft_of_replay();
    if (has_unbounded_sum(draft) && !options_.keeps_size) {
      draft = with_shorter_sums().value_or(std::move(draft));
    }
    // No toolkit compiles PTX, so none can be its reference.
    if (uses_only(draft.test_case, Language::ptx) && !plain_.failure) {
      draft = held_to(draft, plain_.buffers, "the emulator");
    }
    CapturedCase made{layout_.slots, draft};
    made.report.verdict = judged(made.draft);
    made.report.arch = setting_.target.arch;
    made.report.is_cut = replay_.is_cut;
    try_newer_nvvm(made);
    add_gpu_results(made);
    if (options_.widens && !plain_.failure && made.draft.test_case.recorded_on.empty()) {
      add_widened(made);
    }
    return made;
  }

 private:
  Draft draft_of_replay() {
    require_usable(replay_);
    if (!plain_.failure) {
      drop_variables(untouched_variables(prober_, layout_, plain_));
      guess_types();
    }
    Draft draft{layout_.test_case, std::vector<Annotation>(layout_.slots.size())};
    note_cut(draft);
    prober_.set_slots(layout_.slots);
    if (!plain_.failure) {
      find_outputs(draft);
      give_rules(draft);
    }
    return draft;
  }

  /// Only a sum of few terms has a bound that holds for every order and still shows a lost term.
  /// If no cut gives that, the replay stays as it was.
  std::optional<Draft> with_shorter_sums() {
    Replay original = replay_;
    while (std::optional<Replay> smaller = replay_smaller(prober_, signature_, replay_)) {
      replay_ = std::move(*smaller);
      try {
        if (Draft draft = draft_of_replay(); !has_unbounded_sum(draft)) {
          return draft;
        }
      } catch (const LeftOut&) {
        break;
      }
    }
    replay_ = std::move(original);
    prober_.set_slots(layout_.slots);
    return std::nullopt;
  }

  void drop_variables(const std::vector<std::size_t>& positions) {
    // The numbers in stored pointers would change.
    for (std::size_t count = layout_.stores_pointers() ? 0 : positions.size(); count-- > 0;) {
      const auto erase_from = [&](auto& list) { list.erase(list.begin() + positions[count]); };
      erase_from(layout_.test_case.buffers);
      erase_from(layout_.slots);
      erase_from(layout_.blocks);
      erase_from(plain_.buffers);
    }
  }

  /// A buffer of floats needs their type for a tolerance. A wrong guess costs none, since a
  /// tolerance is given only where legal evaluations differ.
  void guess_types() {
    // An offset counts elements, so its buffer keeps its type.
    const std::vector<BufferAddress> addresses = addresses_in(layout_.test_case);
    for (std::size_t position = 0; position < layout_.slots.size(); ++position) {
      if (std::ranges::none_of(addresses, [&](const BufferAddress& address) {
            return address.offset != 0 && address.buffer == layout_.slots[position].name;
          })) {
        guess_type(position);
      }
    }
  }

  void guess_type(std::size_t position) {
    BufferSpec& buffer = layout_.test_case.buffers[position];
    Slot& slot = layout_.slots[position];
    if (buffer.by_value || !is_untyped(slot) || !buffer.pointers.empty()) {
      return;
    }
    auto& input = std::get<Buffer>(buffer.input);
    const std::string sample = telling_bytes(input.bytes, plain_.buffers[position].bytes);
    for (const ScalarType type : {ScalarType::f32, ScalarType::f64}) {
      if (input.bytes.size() % size_of(type) == 0 && looks_like(type, sample)) {
        slot.type = buffer.type = input.type = plain_.buffers[position].type = type;
        buffer.count = input.size();
        return;
      }
    }
  }

  void note_cut(Draft& draft) const {
    if (replay_.is_cut) {
      draft.notes.push_back(fmt::format(
          "It is cut from the program's launch of {} blocks, with the same data. Counts of items "
          "may be smaller too.",
          fmt::join(recorded_.launch.grid, " x ")));
    }
  }

  static void ignore(Draft& draft, std::size_t position, std::string_view reason) {
    BufferSpec& buffer = draft.test_case.buffers[position];
    buffer.rule = {.ignored = {{.last = buffer.count - 1}}};
    draft.annotations[position].direction = DataFlow::none;
    draft.annotations[position].rounds_by_order = false;
    draft.annotations[position].reasons = {fmt::format("It is not compared, since {}.", reason)};
  }

  void find_outputs(Draft& draft) {
    const std::vector<Buffer> inputs = make_inputs(layout_.test_case);
    for (std::size_t position = 0; position < inputs.size(); ++position) {
      if (layout_.blocks[position]) {
        draft.annotations[position].direction = inputs[position] == plain_.buffers[position]
                                                    ? DataFlow::input
                                                    : DataFlow::input_and_output;
      }
    }
    // With poison, a store that is lost shows even where the program's memory had the right value.
    for (const std::size_t position : pure_outputs(prober_, layout_, plain_)) {
      draft.test_case.buffers[position].input = {};
      draft.annotations[position].direction = DataFlow::output;
    }
    for (const std::size_t position : dependent_on_addresses(prober_, layout_, plain_)) {
      ignore(draft, position, obstacle_ = "its values depend on where the buffers lie");
    }
    for (const std::size_t position : dependent_on_open_results(prober_, layout_, plain_)) {
      ignore(draft, position, obstacle_ = "its values are not defined: " + plain_.unspecified);
    }
  }

  void require_something_to_check(const Draft& draft) const {
    if (std::ranges::none_of(draft.annotations, &Annotation::is_output) &&
        plain_.printout.line_count == 0) {
      leave_out(Unsuitable::no_rule, obstacle_);
    }
  }

  void give_rules(Draft& draft) {
    require_something_to_check(draft);
    prober_.build_on_host(draft.test_case);
    if (std::string trouble = prober_.host_trouble_in(draft.test_case); !trouble.empty()) {
      leave_out(Unsuitable::no_reference, std::move(trouble));
    }
    const Evaluations evaluations = choose_rules(prober_, draft);
    draft.problem.clear();
    Draft spare = draft;
    const Misfits misfits = propose_rules(prober_.subject(), evaluations, spare);
    const auto ignore_all = [&](const std::vector<std::string>& names, const char* reason) {
      for (const std::string& name : names) {
        ignore(draft, position_of(draft.test_case, name), obstacle_ = reason);
      }
    };
    ignore_all(misfits.ill_conditioned, "rounding alone changes more than its last digits");
    ignore_all(misfits.unruly, "the order of atomics decides its values");
    ignore_all(misfits.raced, "the order of threads decides its values");
    require_something_to_check(draft);
  }

  /// With the program's own contents in every buffer, since what stays unwritten is expected too.
  Draft held_to(Draft draft, const std::vector<Buffer>& results, const std::string& device) const {
    Case& test_case = draft.test_case;
    for (std::size_t position = 0; position < results.size(); ++position) {
      test_case.buffers[position].input = layout_.test_case.buffers[position].input;
      if (draft.annotations[position].is_output()) {
        test_case.buffers[position].expected = results[position];
        test_case.recorded_on = device;
      }
    }
    test_case.may_print_anything = plain_.printout.line_count > 0;
    return draft;
  }

  /// A case that gets no verdict is left out, and so is one that fails through the kernel's fault.
  Verdict judged(Draft& draft) {
    Verdict verdict = executor_.judge(draft.test_case, setting_);
    if (!is_decided(verdict.status)) {
      leave_out(verdict.status == Status::inconclusive ? Unsuitable::unsupported
                                                       : Unsuitable::no_reference,
                verdict.reason);
    }
    if (is_failure(verdict.status) && !plain_.failure) {
      if (Objection objection = prober_.undefined_behaviour_in(draft.test_case, false);
          objection.is_certain) {
        leave_out(Unsuitable::undefined, std::move(objection.reason));
      }
    }
    if (std::ranges::count(draft.test_case.routes, Route::lto) > 0) {
      Setting linked = setting_;
      linked.target.route = Route::lto;
      if (Verdict other = executor_.judge(draft.test_case, linked); !is_decided(other.status)) {
        draft.test_case.routes.clear();
        draft.notes.push_back("It is not set to take the lto route: " + other.reason + '.');
      } else if (is_failure(other.status)) {
        verdict = std::move(other);
      }
    }
    return verdict;
  }

  /// As `new` does, and for the same reason: the two generations of NVVM share few bugs.
  void try_newer_nvvm(CapturedCase& made) {
    Case& test_case = made.draft.test_case;
    if (!test_case.archs.empty() || uses_only(test_case, Language::ptx)) {
      return;
    }
    Setting newer = setting_;
    newer.target.arch = newer_nvvm_arch;
    Verdict verdict = executor_.judge(test_case, newer);
    if (!is_decided(verdict.status) ||
        (verdict.error && is_refused_unoptimised(executor_, test_case, newer))) {
      made.draft.notes.push_back(note_against_newer_nvvm(verdict));
      return;
    }
    test_case.extra_archs = {setting_.target.arch, newer.target.arch};
    if (is_failure(verdict.status) && !is_failure(made.report.verdict->status)) {
      made.report.verdict = std::move(verdict);
      made.report.arch = newer_nvvm_arch;
    }
  }

  void add_widened(CapturedCase& made) {
    for (Draft& draft : widen(prober_, made.draft, {}).drafts) {
      if (is_decided(executor_.judge(draft.test_case, setting_).status)) {
        draft.notes.insert(
            draft.notes.begin(),
            "Some of the program's inputs are replaced, to reach code that they leave out.");
        made.widened.push_back(std::move(draft));
      }
    }
    made.report.widened = made.widened.size();
  }

  void add_gpu_results(CapturedCase& made) {
    const Case& test_case = made.draft.test_case;
    const auto is_sum = [](const BufferSpec& buffer) { return buffer.rule.has_terms(); };
    if (options_.gpu.empty() || replay_.is_cut || plain_.failure || layout_.stores_pointers() ||
        std::ranges::any_of(test_case.buffers, is_sum) ||
        test_case.program.options != layout_.test_case.program.options) {
      return;
    }
    std::vector<Buffer> results = plain_.buffers;
    for (std::size_t position = 0; position < results.size(); ++position) {
      if (const std::optional<std::size_t> block = layout_.blocks[position]) {
        const Block& memory = replay_.snapshot.blocks[*block];
        if (memory.after.empty()) {
          return;
        }
        // Other streams may have written to the rest of the allocation meanwhile.
        const Buffer before{results[position].type, memory.bytes};
        const Buffer after{results[position].type, memory.after};
        for (std::size_t index = 0; index < after.size(); ++index) {
          if (results[position][index] != before[index]) {
            results[position].set(index, after[index]);
          }
        }
      }
    }
    Draft recorded = held_to(made.draft, results, options_.gpu);
    if (recorded.test_case.recorded_on.empty()) {
      return;
    }
    // Values that may be wrong must not become a reference.
    if (const Verdict verdict = executor_.judge(recorded.test_case, setting_);
        verdict.status == Status::pass && made.report.verdict->status == Status::pass) {
      made.recorded = std::move(recorded);
    } else if (is_failure(verdict.status)) {
      made.report.gpu_difference = verdict.reason;
    }
  }

  Executor& executor_;
  const Setting& setting_;
  const DraftingOptions& options_;
  Prober prober_;
  Snapshot recorded_;
  Signature signature_;
  Replay replay_;
  CaseLayout& layout_;
  Execution& plain_;
  /// Why the latest output that is ignored cannot be compared.
  std::string obstacle_;
};

}  // namespace

std::variant<CapturedCase, Omission> draft_case(Executor& executor, const Setting& setting,
                                                const Case& bare, const Snapshot& snapshot,
                                                const DraftingOptions& options) {
  try {
    return Drafter(executor, setting, bare, snapshot, options).make();
  } catch (const LeftOut& left_out) {
    return left_out.omission;
  }
}

}  // namespace kerndiff::capture
