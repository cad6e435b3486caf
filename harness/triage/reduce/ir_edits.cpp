#include "harness/triage/reduce/ir_edits.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using IrLines = std::vector<std::string>;

const std::string local_name = R"((%"[^"]*"|%[-\w$.]+))";

IrLines ir_lines(std::string_view ir) {
  const std::vector<std::string_view> pieces = split(ir, '\n');
  return {pieces.begin(), pieces.end()};
}

/// The pattern's first group, or "".
std::string group_in(const std::string& line, const RE2& pattern) {
  std::string group;
  return RE2::PartialMatch(line, pattern, &group) ? group : "";
}

std::vector<std::string> locals_in(const std::string& line) {
  static const RE2 pattern(local_name);
  std::vector<std::string> names;
  re2::StringPiece rest(line);
  for (std::string name; RE2::FindAndConsume(&rest, pattern, &name);) {
    names.push_back(name);
  }
  return names;
}

std::string result_of(const std::string& line) {
  static const RE2 pattern(R"(^\s*)" + local_name + " = ");
  return group_in(line, pattern);
}

/// The address of a plain load or store.
std::string address_in(const std::string& line, bool is_store) {
  static const RE2 load(R"(= load .*\* )" + local_name + "(?:, (?:align|!).*)?$");
  static const RE2 store(R"(^\s*store .*\* )" + local_name + "(?:, (?:align|!).*)?$");
  return group_in(line, is_store ? store : load);
}

/// A name may have quotes where it is used and none where it labels a block.
std::string bare_name(std::string name) {
  std::erase_if(name, [](char character) { return character == '"' || character == '%'; });
  return name;
}

std::string label_of(const std::string& line) {
  static const RE2 pattern(R"(^("[^"]*"|[-\w$.]+):)");
  return bare_name(group_in(line, pattern));
}

bool has_effect(const std::string& line) {
  static const RE2 effect(R"(\b(call|atomicrmw|cmpxchg|volatile|atomic)\s)");
  return RE2::PartialMatch(line, effect) && line.find(".read.ptx.sreg.") == std::string::npos;
}

/// The lines of the function that has this one, from its `define` up to its closing brace.
std::span<std::string> function_at(IrLines& lines, std::size_t line) {
  std::size_t first = line;
  while (first > 0 && !lines[first].starts_with("define ") && !lines[first].starts_with('}')) {
    --first;
  }
  if (!lines[first].starts_with("define ")) {
    return {};
  }
  const std::span<std::string> rest = std::span(lines).subspan(first);
  return {rest.begin(),
          std::ranges::find_if(rest, [](auto& text) { return text.starts_with('}'); })};
}

/// How often each name is used, other than as the address of a store to a variable.
std::map<std::string, int> uses_in(std::span<const std::string> function) {
  std::map<std::string, int> uses;
  std::set<std::string> variables;
  for (const std::string& line : function.subspan(1)) {
    if (line.find(" = alloca ") != std::string::npos) {
      variables.insert(result_of(line));
    }
    for (const std::string& name : locals_in(line)) {
      ++uses[bare_name(name)];
    }
    const std::string stored = address_in(line, true);
    --uses[bare_name(variables.contains(stored) ? stored : result_of(line))];
  }
  return uses;
}

/// Empties dead lines, and says whether there were any.
bool clear_dead_lines(std::span<std::string> function) {
  static const RE2 jump(R"(^\s*br label )" + local_name);
  std::map<std::string, int> uses = uses_in(function);
  bool has_cleared = false;
  bool is_reached = true;
  std::string* previous = nullptr;
  for (std::string& line : function.subspan(1)) {
    const std::string label = label_of(line);
    const std::string defined = result_of(line).empty() ? address_in(line, true) : result_of(line);
    bool is_dead = !defined.empty() && uses[bare_name(defined)] == 0 && !has_effect(line);
    if (!label.empty() && previous != nullptr) {
      is_reached = uses[label] > 0;
      is_dead = uses[label] == 1 && bare_name(group_in(*previous, jump)) == label;
      if (is_dead) {
        previous->clear();
      }
    }
    if (!line.empty() && (is_dead || !is_reached)) {
      line.clear();
      has_cleared = true;
    } else if (!trim(line).empty() && line != "{") {
      previous = &line;
    }
  }
  return has_cleared;
}

std::string cleaned(IrLines lines) {
  for (std::size_t line = 0; line < lines.size(); ++line) {
    while (lines[line].starts_with("define ") && clear_dead_lines(function_at(lines, line))) {
    }
  }
  std::erase(lines, "");
  return join(lines, "\n") + '\n';
}

/// The parameters in a `define` line, each with its type.
std::vector<std::string> parameters_in(const std::string& head) {
  static const RE2 name(R"(@(?:"[^"]*"|[-\w$.]+)\((.*))");
  std::vector<std::string> parameters(1);
  int depth = 0;
  for (const char character : group_in(head, name)) {
    depth += std::string_view("(<[{").find(character) != std::string_view::npos ? 1 : 0;
    depth -= std::string_view(")>]}").find(character) != std::string_view::npos ? 1 : 0;
    if (depth < 0) {
      break;
    }
    if (depth == 0 && character == ',') {
      parameters.emplace_back();
    } else if (character != ' ' || !parameters.back().empty()) {
      parameters.back() += character;
    }
  }
  return parameters;
}

/// A parameter's type, and its name.
std::pair<std::string, std::string> type_and_name(const std::string& parameter) {
  static const RE2 pattern("(.*?) " + local_name);
  std::pair<std::string, std::string> parts;
  RE2::FullMatch(parameter, pattern, &parts.first, &parts.second);
  return parts;
}

/// What may equal the result of the last of these lines, which start with their `define`.
std::vector<std::string> substitutes_for(std::span<const std::string> lines) {
  static const RE2 stored_value(R"(^\s*store .* (%"[^"]*"|[-%\w$.+]+), .*\* %)");
  const std::string& line = lines.back();
  std::vector<std::string> values;
  if (const std::string address = address_in(line, false); !address.empty()) {
    for (const std::string& parameter : parameters_in(lines[0])) {
      const auto [type, name] = type_and_name(parameter);
      if (!name.empty() && line.find("= load " + type + ",") != std::string::npos &&
          type.ends_with('*')) {
        values.push_back(name);
      }
    }
    const auto store = std::find_if(lines.rbegin(), lines.rend(), [&](const std::string& other) {
      return address_in(other, true) == address;
    });
    if (store != lines.rend()) {
      values.push_back(group_in(*store, stored_value));
    }
  } else {
    values = locals_in(line);
    values.erase(values.begin());
  }
  values.insert(values.begin(), "zeroinitializer");
  return values;
}

void replace_local(std::span<std::string> function, const std::string& name,
                   const std::string& value) {
  const RE2 use(RE2::QuoteMeta(name) + R"(([^-\w$.]|$))");
  const std::string rewrite = replaced(value, "\\", "\\\\") + "\\1";
  for (std::string& line : function) {
    RE2::GlobalReplace(&line, use, rewrite);
  }
}

}  // namespace

std::string without_dead_code(std::string_view ir) {
  return cleaned(ir_lines(ir));
}

std::vector<std::string> edits_of_ir_line(std::string_view ir, std::size_t line) {
  static const RE2 branch(R"(^\s*br i1 .*, label )" + local_name + ", label " + local_name);
  static const RE2 action(R"(^\s*(store|fence|(tail )?call)\s)");
  IrLines lines = ir_lines(ir);
  const std::span<std::string> function = function_at(lines, line);
  if (function.empty()) {
    return {};
  }
  std::vector<std::string> texts;
  const auto add = [&](const std::string& instruction, const std::string& value) {
    IrLines edited = lines;
    edited[line] = instruction;
    if (!value.empty()) {
      replace_local(function_at(edited, line), result_of(lines[line]), value);
    }
    texts.push_back(cleaned(std::move(edited)));
  };
  std::string taken;
  std::string other;
  if (RE2::PartialMatch(lines[line], branch, &taken, &other)) {
    add("  br label " + taken, "");
    add("  br label " + other, "");
  } else if (RE2::PartialMatch(lines[line], action)) {
    add("", "");
  } else if (!result_of(lines[line]).empty() &&
             lines[line].find(" = alloca ") == std::string::npos) {
    for (const std::string& value : substitutes_for({function.data(), &lines[line] + 1})) {
      add("", value);
    }
  }
  return texts;
}

std::vector<std::string> without_ir_parameter(const std::string& ir, std::size_t position,
                                              std::size_t count) {
  std::vector<std::string> texts;
  IrLines lines = ir_lines(ir);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const std::vector<std::string> parameters = parameters_in(lines[line]);
    if (!lines[line].starts_with("define ") || parameters.size() != count ||
        uses_in(function_at(lines, line))[bare_name(type_and_name(parameters[position]).second)] >
            0) {
      continue;
    }
    // The types alone stand wherever the module names the function, as its annotations do.
    std::vector<std::string> types;
    for (const std::string& parameter : parameters) {
      types.push_back(type_and_name(parameter).first);
    }
    std::string text = ir;
    for (std::vector<std::string> list : {parameters, types}) {
      const std::string before = '(' + join(list, ", ") + ')';
      list.erase(list.begin() + static_cast<std::ptrdiff_t>(position));
      text = replaced(std::move(text), before, '(' + join(list, ", ") + ')');
    }
    texts.push_back(std::move(text));
  }
  return texts;
}

}  // namespace kerndiff
