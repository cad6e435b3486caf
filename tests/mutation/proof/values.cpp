#include "tests/mutation/proof/values.hpp"

#include <algorithm>
#include <set>

#include "tests/mutation/proof/operation.hpp"

namespace kerndiff::mutation {
namespace {

/// A loop is followed round by round this often in all. Then its rounds are lumped together.
constexpr std::size_t rounds_kept_apart = 300;

using State = std::vector<Range>;

void merge(std::vector<Range>& into, const std::vector<Range>& other) {
  for (std::size_t index = 0; index < into.size(); ++index) {
    into[index] = into[index].either(other[index]);
  }
}

/// Little more than the known bits, which can shrink only so often. The last number stays out while
/// it can, as a counter that is below its bound does not wrap.
Range widened(const Range& value) {
  const Range by_bits = Range::with_bits(value.width(), value.zeros(), value.ones());
  const Interval numbers = by_bits.numbers(true);
  return by_bits.and_also(Range::within(
      value.width(), {numbers.low, std::max(numbers.high - 1, value.numbers(true).high)}));
}

Range special_register(const syntax::Operand& operand, const std::optional<Launch>& shape) {
  if (operand.name == "%laneid") {
    return Range::within(32, {0, 31});
  }
  const bool is_of_block = operand.name == "%tid" || operand.name == "%ntid";
  const bool is_of_grid = operand.name == "%ctaid" || operand.name == "%nctaid";
  const std::size_t axis = std::string_view("xyz").find(operand.selector);
  if (!shape || (!is_of_block && !is_of_grid) || operand.selector.empty() || axis > 2) {
    return Range::any(64);
  }
  const Wide size = (is_of_block ? shape->block : shape->grid)[axis];
  return Range::within(32, operand.name[1] == 'n' ? Interval{size, size} : Interval{0, size - 1});
}

/// Runs a function on ranges for all threads at once. The path that is furthest behind goes first,
/// and paths that meet are merged.
class Walk {
 public:
  Walk(const syntax::Function& function, const Registers& registers,
       const std::optional<Launch>& shape)
      : function_(function),
        registers_(registers),
        shape_(shape),
        operations_(function.instructions.begin(), function.instructions.end()),
        seen_(function.instructions.size()) {
    for (const syntax::Scope& scope : function.scopes) {
      for (const auto& label : scope.labels) {
        labelled_.insert(label.second);
      }
    }
  }

  std::vector<std::optional<std::vector<Range>>> run() && {
    State start;
    for (const unsigned width : registers_.widths()) {
      start.push_back(Range::any(width));
    }
    arrive(0, std::move(start));
    while (!pending_.empty()) {
      auto next = pending_.extract(pending_.begin());
      if (next.key() < seen_.size()) {
        step(next.key(), std::move(next.mapped()));
      }
    }
    return std::move(seen_);
  }

 private:
  struct Loop {
    std::size_t rounds = 0;
    State lumped;
  };

  std::vector<Range> sources(std::size_t place, const State& state) const {
    const std::vector<syntax::Operand>& operands = function_.instructions[place].operands;
    std::vector<Range> values;
    for (std::size_t index = 1; index < operands.size(); ++index) {
      const syntax::Operand& operand = operands[index];
      if (operand.form == syntax::Operand::Form::integer) {
        values.push_back(Range::exactly(64, operand.value));
      } else if (const auto number = registers_.find(operand)) {
        values.push_back(operand.negated ? Range::any(1) : state[*number]);
      } else {
        values.push_back(special_register(operand, shape_));
      }
    }
    return values;
  }

  /// All that it may write, and some that it only reads.
  std::vector<std::size_t> written(std::size_t place) const {
    const std::vector<syntax::Operand>& operands = function_.instructions[place].operands;
    if (operands.empty() || operands[0].form == syntax::Operand::Form::address) {
      return {};
    }
    return registers_.all_in(operands[0]);
  }

  void arrive(std::size_t place, State state) {
    if (const auto waiting = pending_.find(place); waiting != pending_.end()) {
      merge(waiting->second, state);
    } else {
      pending_.emplace(place, std::move(state));
    }
  }

  void go_back(std::size_t place, State state) {
    Loop& loop = loops_[place];
    if (++loop.rounds > rounds_kept_apart && !loop.lumped.empty()) {
      merge(state, loop.lumped);
      bool has_grown = false;
      for (std::size_t index = 0; index < state.size(); ++index) {
        Range& value = state[index];
        if (value != loop.lumped[index]) {
          value = widened(value);
          has_grown = true;
        }
      }
      if (!has_grown) {
        return;
      }
    }
    if (loop.rounds >= rounds_kept_apart) {
      loop.lumped = state;
    }
    arrive(place, std::move(state));
  }

  std::set<std::size_t> targets(const syntax::Instruction& branch) const {
    for (std::optional<std::size_t> scope = branch.scope; scope && branch.opcode == "bra";
         scope = function_.scopes[*scope].parent) {
      const auto& labels = function_.scopes[*scope].labels;
      if (const auto label = labels.find(branch.operands.at(0).name); label != labels.end()) {
        return {label->second};
      }
    }
    return labelled_;
  }

  /// Takes in what the comparison that set `predicate` found, if that is in the straight code
  /// before `place`. False if it cannot have had this outcome.
  bool learn(State& state, std::size_t place, std::size_t predicate, bool outcome) const {
    std::set<std::size_t> changed;
    while (place > 0 && !labelled_.contains(place) && !changed.contains(predicate)) {
      const std::vector<std::size_t> numbers = written(--place);
      changed.insert(numbers.begin(), numbers.end());
    }
    const syntax::Instruction& instruction = function_.instructions[place];
    const Operation& operation = operations_[place];
    if (registers_.result_of(instruction) != predicate || instruction.guard ||
        !operation.is_comparison() || !operation.is_on_integers()) {
      return true;
    }
    std::vector<Range> values = sources(place, state);
    std::array<std::optional<std::size_t>, 2> numbers;
    for (const std::size_t side : {0U, 1U}) {
      numbers.at(side) = registers_.find(instruction.operands[side + 1]);
      if (numbers.at(side) && changed.contains(*numbers.at(side))) {
        numbers.at(side).reset();
        values[side] = Range::any(64);
      }
    }
    return std::ranges::all_of(std::array{0U, 1U}, [&](std::size_t side) {
      const std::optional<Range> value = given_outcome(operation, values, side, outcome);
      if (value && numbers.at(side)) {
        state[*numbers.at(side)] = *value;
      }
      return value.has_value();
    });
  }

  /// False if the guard cannot have this outcome.
  bool assume_guard(State& state, std::size_t place, bool holds) const {
    const syntax::Operand& guard = *function_.instructions[place].guard;
    const std::optional<std::size_t> predicate = registers_.find(guard);
    if (!predicate) {
      return true;
    }
    const bool outcome = holds != guard.negated;
    return state[*predicate].both(Range::exactly(1, outcome ? 1 : 0)) &&
           learn(state, place, *predicate, outcome);
  }

  void step(std::size_t place, State state) {
    const syntax::Instruction& instruction = function_.instructions[place];
    if (instruction.guard) {
      if (State skipping = state; assume_guard(skipping, place, false)) {
        arrive(place + 1, std::move(skipping));
      }
      if (!assume_guard(state, place, true)) {
        return;
      }
    }
    const std::vector<Range> values = sources(place, state);
    seen_[place] = seen_[place].value_or(values);
    merge(*seen_[place], values);
    if (instruction.opcode == "bra" || instruction.opcode == "brx") {
      for (const std::size_t target : targets(instruction)) {
        target <= place ? go_back(target, state) : arrive(target, state);
      }
    } else if (instruction.opcode != "ret" && instruction.opcode != "exit") {
      const bool is_whole = registers_.result_of(instruction) || instruction.opcode == "ld";
      for (const std::size_t number : written(place)) {
        const unsigned width = registers_.widths()[number];
        state[number] = is_whole ? result_of(operations_[place], values, width) : Range::any(width);
      }
      arrive(place + 1, std::move(state));
    }
  }

  const syntax::Function& function_;
  const Registers& registers_;
  std::optional<Launch> shape_;
  std::vector<Operation> operations_;
  std::vector<std::optional<std::vector<Range>>> seen_;
  std::set<std::size_t> labelled_;
  std::map<std::size_t, State> pending_;
  std::map<std::size_t, Loop> loops_;
};

}  // namespace

std::vector<std::optional<std::vector<Range>>> possible_sources(
    const syntax::Function& function, const Registers& registers,
    const std::optional<Launch>& shape) {
  return Walk(function, registers, shape).run();
}

}  // namespace kerndiff::mutation
