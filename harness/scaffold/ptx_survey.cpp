#include "harness/scaffold/ptx_survey.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "harness/ptx/items.hpp"

namespace kerndiff {
namespace {

using ValueOrigin = std::pair<std::size_t, std::size_t>;

using Symbols = std::vector<std::string_view>;

/// An instruction through which data may flow, so one with at least two operands.
struct FlowStep : ptx::Statement {
  /// Those of each operand.
  std::vector<Symbols> symbols;
  /// What stands in brackets.
  std::string_view base;
  std::size_t offset = 0;
};

std::vector<FlowStep> flow_steps_of(const ptx::Item& function) {
  std::vector<FlowStep> steps;
  for (const ptx::Statement& statement : ptx::StatementReader(function.text)) {
    FlowStep step{statement};
    for (const std::string_view operand : statement.operands()) {
      step.symbols.push_back(ptx::symbols_in(operand));
      if (ptx::Lexer address(operand); step.base.empty() && address.accept("[")) {
        step.base = address.take().text;
        step.offset = address.accept("+") ? address.peek().integer() : 0;
      }
    }
    if (step.kind == ptx::Statement::Kind::instruction && step.symbols.size() > 1) {
      steps.push_back(std::move(step));
    }
  }
  return steps;
}

/// An untyped or unsigned type says little, and counts as signed.
std::optional<ScalarType> scalar_type_of(std::string_view type) {
  type.remove_suffix(type.ends_with("x2") ? 2 : 0);
  if (type.starts_with('f') || type.starts_with("bf")) {
    return from_name<ScalarType>(type);
  }
  if (type.find_first_of("bsu") != 0) {
    return std::nullopt;
  }
  return from_name<ScalarType>(
      fmt::format("{}{}", type.substr(1) == "8" ? 'u' : 'i', type.substr(1)));
}

/// What passes an address on, perhaps with an offset.
constexpr std::string_view address_arithmetic = "mov|cvta|add|sub|selp|mad";

/// Follows each parameter through the registers, in the order of the text.
class Flow {
 public:
  Flow(const ptx::Item& kernel, PtxSurvey& survey)
      : parameters_(ptx::declarations_in(kernel.parameters)), survey_(survey) {
    const std::vector<FlowStep> steps = flow_steps_of(kernel);
    std::ranges::for_each(steps, [&](const FlowStep& step) { note_floats(step); });
    std::ranges::for_each(steps, [&](const FlowStep& step) { follow(step); });
  }

 private:
  /// The newer compilers load and store floats as plain bits.
  void note_floats(const FlowStep& step) {
    for (const Symbols& names : step.symbols) {
      const auto type =
          scalar_type_of(&names == step.symbols.data() ? step.result_type() : step.type());
      if (type && is_float(*type)) {
        std::ranges::for_each(names, [&](std::string_view name) { floats_[name] = *type; });
      }
    }
  }

  std::optional<ScalarType> type_moved(const FlowStep& step, std::string_view data) const {
    const std::optional<ScalarType> type = scalar_type_of(step.type());
    const auto found = floats_.find(data);
    const bool is_a_float =
        type && found != floats_.end() && size_of(found->second) == size_of(*type);
    return is_a_float ? found->second : type;
  }

  void load_parameter(const FlowStep& step, std::size_t parameter) {
    std::size_t offset = step.offset;
    for (const std::string_view target : step.symbols[0]) {
      if (const std::optional<ScalarType> type = type_moved(step, target)) {
        survey_.uses[{parameter, offset}].size = size_of(*type);
        if (is_float(*type)) {
          survey_.uses[{parameter, offset}].type = type;
        }
        origins_[target] = {{parameter, offset}};
        offset += size_of(*type);
      }
    }
  }

  void access(const FlowStep& step) {
    std::set<ValueOrigin> origins = origins_[step.base];
    // Of a pointer and the offsets that were added to it, only the pointer was converted.
    if (std::ranges::any_of(origins,
                            [&](ValueOrigin one) { return survey_.uses[one].is_address; })) {
      std::erase_if(origins, [&](ValueOrigin one) { return !survey_.uses[one].is_address; });
    }
    const auto& data = step.symbols[step.is("st|red") ? 1 : 0];
    const std::optional<ScalarType> type = type_moved(step, data.empty() ? "" : data[0]);
    for (const ValueOrigin& origin : origins) {
      ParameterUse& use = survey_.uses[origin];
      use.is_address = use.size == sizeof(std::uint64_t);
      use.is_atomic = use.is_atomic || step.is("atom|red");
      use.type = use.type && is_float(*use.type) ? use.type : type;
    }
  }

  void follow(const FlowStep& step) {
    const bool is_wide = step.type().ends_with("64") || step.is("mad wide s32|u32");
    if (const auto parameter = std::ranges::find(parameters_, step.base, &ptx::Declaration::name);
        parameter != parameters_.end()) {
      load_parameter(step, parameter - parameters_.begin());
    } else if (step.is("ld|ldu|st|atom|red")) {
      access(step);
    } else if (step.is("tex|tld4|txq|suld|sust|sured|suq")) {
      survey_.loads_handles |= origins_[step.base].empty();
      for (const ValueOrigin& origin : origins_[step.base]) {
        survey_.uses[origin].handle = step.is("tex|tld4|txq") ? Handle::texture : Handle::surface;
      }
    } else if (step.is(address_arithmetic) && is_wide && step.symbols[0].size() == 1) {
      std::set<ValueOrigin> origins;
      const std::size_t first = step.is("mad") ? 3 : 1;
      for (std::size_t index = first; index < step.symbols.size(); ++index) {
        for (const std::string_view name : step.symbols[index]) {
          origins.insert(origins_[name].begin(), origins_[name].end());
        }
      }
      if (step.is("cvta") && origins.size() == 1) {
        survey_.uses[*origins.begin()].is_address = true;
      }
      origins_[step.symbols[0][0]] = std::move(origins);
    }
  }

  std::vector<ptx::Declaration> parameters_;
  PtxSurvey& survey_;
  std::map<std::string_view, ScalarType> floats_;
  std::map<std::string_view, std::set<ValueOrigin>> origins_;
};

/// What the code may do with a variable of the module.
struct VariableUse {
  bool is_read = false;
  bool is_written = false;
};

/// Follows the variable's address through the registers, in the order of the text.
VariableUse use_of(std::string_view variable, const std::vector<FlowStep>& steps) {
  VariableUse use;
  std::set<std::string_view> addresses{variable};
  const auto has_address = [&](const Symbols& names) {
    return std::ranges::any_of(names, [&](const auto& name) { return addresses.contains(name); });
  };
  for (const FlowStep& step : steps) {
    const bool is_source = std::ranges::any_of(std::span(step.symbols).subspan(1), has_address);
    if (is_source && step.is(address_arithmetic)) {
      addresses.insert(step.symbols[0].begin(), step.symbols[0].end());
    } else if (is_source) {
      // An address that is handed on may be used in any way.
      use.is_read = true;
      use.is_written = use.is_written || !step.is("ld|ldu|setp");
    } else if (step.is("st|red") && addresses.contains(step.base)) {
      use.is_written = true;
    }
  }
  return use;
}

void survey_variable(const ptx::Declaration& variable,
                     const std::vector<std::vector<FlowStep>>& functions, PtxSurvey& survey) {
  VariableUse all;
  for (const std::vector<FlowStep>& steps : functions) {
    const VariableUse use = use_of(variable.name, steps);
    all = {all.is_read || use.is_read, all.is_written || use.is_written};
  }
  if (!variable.has_value && all.is_read &&
      (!all.is_written || variable.space == ptx::Space::constant)) {
    survey.unset_variables.emplace_back(variable.name);
  } else if (all.is_written && !all.is_read) {
    survey.result_variables.emplace_back(variable.name);
  }
}

/// Nothing for a name. A float is written as its bits.
std::optional<double> number_in(std::string_view operand) {
  std::uint64_t bits = 0;
  std::int64_t integer = 0;
  if (RE2::FullMatch(operand, "0[fF]([[:xdigit:]]{8})", RE2::Hex(&bits))) {
    return to_double(ScalarType::f32, bits);
  }
  if (RE2::FullMatch(operand, "0[dD]([[:xdigit:]]{16})", RE2::Hex(&bits))) {
    return to_double(ScalarType::f64, bits);
  }
  return RE2::FullMatch(operand, R"((-?\d+))", &integer)
             ? std::optional(static_cast<double>(integer))
             : std::nullopt;
}

std::set<double> thresholds_in(std::string_view code) {
  std::set<double> thresholds;
  for (const ptx::Statement& statement : ptx::StatementReader(code)) {
    const bool is_table = statement.mnemonic == ".branchtargets";
    if (!is_table && !statement.is("setp|set")) {
      continue;
    }
    for (double entry = 0; const std::string_view operand : statement.operands()) {
      const std::optional<double> number = is_table ? entry++ : number_in(operand);
      if (number && !std::isnan(*number)) {
        thresholds.insert(*number);
      }
    }
  }
  return thresholds;
}

/// How many axes of a special register, such as "%tid", the code reads.
std::size_t axes_read(std::string_view code, std::string_view index) {
  std::size_t axes = 0;
  for (ptx::Lexer lexer(code); !lexer.is_done();) {
    if (lexer.take().text == index) {
      axes = std::max<std::size_t>(axes, lexer.at(".z") ? 3 : lexer.at(".y") ? 2 : 1);
    }
  }
  return axes;
}

}  // namespace

PtxSurvey survey_ptx(std::string_view ptx, const Kernel& entry) {
  const std::vector<ptx::Item> items = ptx::items_of(ptx);
  const auto kernel = std::ranges::find_if(items, [&](const ptx::Item& item) {
    return item.name == entry.symbol && item.is_definition;
  });
  if (kernel == items.end()) {
    return {};
  }
  // What it calls may be anywhere in the module.
  const bool calls = ptx::has_instruction(kernel->text, {"call"});
  std::string code;
  std::vector<std::vector<FlowStep>> functions;
  for (const ptx::Item& item : items) {
    if (&item == &*kernel ||
        (calls && item.kind == ptx::Item::Kind::function && item.is_definition)) {
      code += item.text;
      functions.push_back(flow_steps_of(item));
    }
  }
  const auto has = [&](std::string_view pattern) { return ptx::has_instruction(code, {pattern}); };
  PtxSurvey survey{
      .thread_axes = axes_read(code, "%tid"),
      .block_axes = axes_read(code, "%ctaid"),
      .required_block = entry.block,
      .has_atomics = has("atom|red"),
      .adds_floats_atomically = has("atom|red add <float>"),
      .may_contract = has("fma|mad <float>") || (has("mul <float>") && has("add|sub <float>")),
      .multiplies_halves = has("mul|fma f16|f16x2|bf16|bf16x2"),
      .prints = ptx::has_word(code, "vprintf"),
      .thresholds = thresholds_in(code)};
  if (const auto most = entry.largest_block) {
    survey.most_threads = (*most)[0] * (*most)[1] * (*most)[2];
  }
  for (const ptx::Item& item : items) {
    for (const ptx::Declaration& variable : ptx::declarations_in(item.head.text)) {
      if (variable.space == ptx::Space::shared) {
        survey.has_dynamic_shared |= variable.elements == 0 && ptx::has_word(code, variable.name);
      } else if (item.is_definition) {
        survey_variable(variable, functions, survey);
      }
    }
  }
  const Flow flow(*kernel, survey);
  return survey;
}

}  // namespace kerndiff
