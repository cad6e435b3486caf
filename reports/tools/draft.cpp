#include "reports/tools/draft.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/case/manifest_writer.hpp"
#include "harness/support/text.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t line_width = 100;
constexpr std::size_t longest_shown_list = 4;

/// Lines of at most 100 columns where the words allow it, each after `prefix`, and safe to show.
std::string wrapped(std::string_view text, std::string_view prefix) {
  const std::string safe = printable(text);
  std::string lines;
  std::string line;
  for (const std::string_view word : split(safe, ' ')) {
    if (!line.empty() && prefix.size() + line.size() + 1 + word.size() > line_width) {
      lines += fmt::format("{}{}\n", prefix, std::exchange(line, ""));
    }
    line.append(line.empty() ? "" : " ").append(word);
  }
  return line.empty() ? lines : fmt::format("{}{}{}\n", lines, prefix, line);
}

/// Such as "const float*, input, length rows * columns".
std::string caption_of(const Slot& slot, const Annotation& annotation) {
  std::vector<std::string> parts{slot.declared, std::string(name_of(annotation.direction))};
  if (!annotation.length.empty()) {
    parts.push_back(fmt::format("length {}{}", annotation.length,
                                slot.lanes == 1 ? "" : fmt::format(" * {}", slot.lanes)));
  }
  std::erase(parts, "");
  return join(parts, ", ");
}

std::string contents_of(const BufferSpec& argument, const ArgumentOverride& overridden) {
  const auto number = [&](Bits bits) { return to_decimal(argument.type, bits); };
  if (!overridden.file.empty()) {
    return overridden.file.filename();
  }
  if (const auto* generator = std::get_if<Generator>(&argument.input)) {
    const std::string first = number(generator->first);
    const std::string second = number(generator->second);
    switch (generator->kind) {
      case Generator::Kind::fill:
        return "all " + first;
      case Generator::Kind::iota:
        return fmt::format("from {} in steps of {}", first, second);
      case Generator::Kind::uniform:
        return fmt::format("{} to {}", first, second);
      case Generator::Kind::whole:
        return fmt::format("whole numbers {} to {}", first, second);
      case Generator::Kind::bits:
        return "any bits";
      case Generator::Kind::edges:
        return "edges";
    }
  }
  std::vector<std::string> numbers;
  const auto* list = std::get_if<Buffer>(&argument.input);
  for (std::size_t index = 0;
       list != nullptr && index < std::min(list->size(), longest_shown_list + 1); ++index) {
    numbers.push_back(index < longest_shown_list ? number((*list)[index]) : "...");
  }
  return join(numbers, ", ");
}

std::string shape_text(const Dimensions& shape) {
  return fmt::to_string(fmt::join(shape.begin(),
                                  shape.begin() + (shape[2] != 1   ? 3
                                                   : shape[1] != 1 ? 2
                                                                   : 1),
                                  " x "));
}

std::vector<const InputSet*> kept_sets(const Scaffold& scaffold) {
  std::vector<const InputSet*> sets;
  for (const InputSet& set : scaffold.input_sets) {
    if (set.draft.problem.empty()) {
      sets.push_back(&set);
    }
  }
  return sets;
}

/// Those that the set adds to the manifest's.
std::vector<std::string> options_of(const Scaffold& scaffold, const InputSet& set) {
  const std::vector<std::string>& options = set.draft.test_case.program.options;
  return {options.begin() + std::ssize(scaffold.draft.test_case.program.options), options.end()};
}

/// The keys that a rule under `when` needs to turn an argument into the set's.
ArgumentKeys changed_keys(const Scaffold& scaffold, const InputSet& set, std::size_t position) {
  // The user's own array is the same in every set, and too long to spell.
  const std::string file = scaffold.subject.overrides.arguments[position].file.filename();
  const ArgumentKeys before = keys_of(scaffold.draft.test_case.buffers[position], file);
  const ArgumentKeys after = keys_of(set.draft.test_case.buffers[position], file);
  ArgumentKeys changed;
  std::ranges::copy_if(after, std::back_inserter(changed),
                       [&](const auto& key) { return std::ranges::count(before, key) == 0; });
  for (const auto& [key, value] : before) {
    if (std::ranges::count(after, key, &ArgumentKeys::value_type::first) == 0) {
      changed.emplace_back(key, "null");
    }
  }
  return changed;
}

std::string when_rule_text(const Scaffold& scaffold, const InputSet& set) {
  constexpr std::array purposes{
      "", "Zeros, extremes and other special values, as far as the kernel is defined on them.",
      "The whole width of each type, as far as the kernel is defined on it.",
      "Small whole numbers, which keep sums and products exact.",
      "Values that reach code which the other inputs leave out."};
  std::vector<std::string> lines;
  for (std::size_t position = 0; position < scaffold.subject.slots.size(); ++position) {
    if (const ArgumentKeys keys = changed_keys(scaffold, set, position); !keys.empty()) {
      lines.push_back(fmt::format(R"(      "{}": {})", scaffold.subject.slots[position].name,
                                  object_text(keys)));
    }
  }
  return fmt::format("    // {}\n    {{\"if\": {{\"inputs\": \"{}\"}}, \"args\": {{\n{}}}}}",
                     purposes[static_cast<std::size_t>(set.kind)], set.name, join(lines, ",\n"));
}

/// The axis of the sets of inputs, and the rules that make them.
std::vector<std::string> input_set_keys(const Scaffold& scaffold) {
  ArgumentKeys labels{{std::string(name_of(scaffold.kind)), "[]"}};
  std::vector<std::string> rules;
  bool adds_options = false;
  for (const InputSet* set : kept_sets(scaffold)) {
    const std::vector<std::string> options = options_of(scaffold, *set);
    adds_options = adds_options || !options.empty();
    labels.emplace_back(
        set->name, options.empty() ? "[]" : fmt::format(R"(["{}"])", join(options, R"(", ")")));
    rules.push_back(when_rule_text(scaffold, *set));
  }
  if (rules.empty()) {
    return {};
  }
  return {fmt::format("{}  \"axes\": [{{\"name\": \"inputs\", \"options\":\n    {}}}]",
                      wrapped(adds_options ? "Each set of inputs is a case. Some forbid "
                                             "contraction, which could change anything there."
                                           : "Each set of inputs is a case.",
                              "  // "),
                      object_text(labels)),
          fmt::format("  \"when\": [\n{}\n  ]", join(rules, ",\n"))};
}

/// Such as "x edges, out equal bits, --fmad=false".
std::string account_of_set(const Scaffold& scaffold, const InputSet& set) {
  std::vector<std::string> parts;
  for (std::size_t position = 0; position < scaffold.subject.slots.size(); ++position) {
    const BufferSpec& argument = set.draft.test_case.buffers[position];
    const ArgumentKeys keys = changed_keys(scaffold, set, position);
    if (std::ranges::any_of(
            keys, [](const auto& key) { return key.first == "input" || key.first == "value"; })) {
      parts.push_back(fmt::format("{} {}", argument.name,
                                  scaffold.subject.slots[position].fields.empty()
                                      ? contents_of(argument, {})
                                      : "by member"));
    }
    if (const std::string rule = remark_on(argument.rule);
        rule != remark_on(scaffold.draft.test_case.buffers[position].rule)) {
      parts.push_back(fmt::format("{} {}", argument.name, rule.empty() ? "with equal bits" : rule));
    }
  }
  std::ranges::move(options_of(scaffold, set), std::back_inserter(parts));
  return join(parts, "; ");
}

/// What selects the manifest's case with these inputs.
std::string selector_of(const Scaffold& scaffold, const std::string& inputs) {
  const std::string manifest = scaffold.draft.test_case.manifest;
  return kept_sets(scaffold).empty() ? manifest : fmt::format("{}:inputs={}", manifest, inputs);
}

}  // namespace

std::string annotated_manifest(std::string_view heading, const std::vector<Slot>& slots,
                               const Draft& draft, ManifestLayout layout) {
  for (std::size_t position = 0; position < slots.size(); ++position) {
    const Annotation& annotation = draft.annotations[position];
    const Slot& slot = slots[position];
    std::string& comments = layout.arguments[position].comments;
    comments =
        slot.is_buffer || slot.lanes > 1 ? wrapped(caption_of(slot, annotation), "    // ") : "";
    comments += wrapped(join(annotation.reasons, " "), "    // ");
  }
  std::string text = wrapped(heading, "// ");
  for (const std::string& note : draft.notes) {
    text += wrapped(note, "// ");
  }
  return text + (draft.problem.empty() ? "" : wrapped("TO EDIT: " + draft.problem, "// ")) +
         manifest_text(draft.test_case, layout);
}

std::string annotated_manifest(const Scaffold& scaffold) {
  ManifestLayout layout{
      .folder = std::filesystem::weakly_canonical(
          std::filesystem::absolute(scaffold.draft.test_case.manifest).parent_path()),
      .last_keys = input_set_keys(scaffold)};
  for (const ArgumentOverride& overridden : scaffold.subject.overrides.arguments) {
    layout.arguments.push_back({.input_file = overridden.file});
  }
  return annotated_manifest(
      "Written by `kerndiff new`, which guessed the sizes and the inputs. Edit it freely.",
      scaffold.subject.slots, scaffold.draft, std::move(layout));
}

std::string summary_of(const Scaffold& scaffold) {
  const Subject& subject = scaffold.subject;
  const Draft& draft = scaffold.draft;
  const Launch& launch = draft.test_case.steps[0].launch;
  std::vector<std::vector<Cell>> rows;
  std::string reasons;
  for (std::size_t position = 0; position < subject.slots.size(); ++position) {
    const BufferSpec& argument = draft.test_case.buffers[position];
    const Annotation& annotation = draft.annotations[position];
    const std::string type(name_of(argument.type));
    std::vector<std::string> parts{std::string(name_of(annotation.direction)),
                                   contents_of(argument, subject.overrides.arguments[position]),
                                   remark_on(argument.rule)};
    std::erase(parts, "");
    rows.push_back({{argument.name},
                    {argument.by_value ? type : fmt::format("{}[{}]", type, argument.count)},
                    {join(parts, "; ")}});
    if (!annotation.reasons.empty()) {
      reasons += wrapped(fmt::format("{}: {}", argument.name, join(annotation.reasons, " ")), "  ");
    }
  }
  for (const InputSet& set : scaffold.input_sets) {
    reasons +=
        wrapped(set.draft.problem.empty()
                    ? fmt::format("Inputs '{}': {}.", set.name, account_of_set(scaffold, set))
                    : fmt::format("No inputs '{}': {}.", set.name, set.draft.problem),
                "  ");
  }
  for (const std::string& note : draft.notes) {
    reasons += wrapped(note, "  ");
  }
  return printable(fmt::format(
             "{}: kernel {}, grid {}, block {}{}", draft.test_case.manifest.string(),
             draft.test_case.kernel, shape_text(launch.grid), shape_text(launch.block),
             launch.shared_bytes == 0 ? ""
                                      : fmt::format(", {} shared bytes", launch.shared_bytes))) +
         '\n' + format_table(rows, {}) + reasons;
}

std::string outcome_of(const Scaffold& scaffold, const Setting& setting) {
  const Draft& draft = scaffold.draft;
  if (!draft.problem.empty()) {
    return wrapped("It needs an edit. " + draft.problem, "");
  }
  if (!scaffold.finding) {
    return fmt::format("It runs, and passes with {} on the emulator. Next: kerndiff run {}\n",
                       setting.release(), printable(shell_word(draft.test_case.manifest.string())));
  }
  const auto& [inputs, arch, verdict] = *scaffold.finding;
  return fmt::format(
      "{}Next: kerndiff blame {} --toolkit {} --arch {}\n",
      wrapped(fmt::format("It runs, and with {} on the emulator its result is '{}' for the inputs "
                          "'{}' on {}: {}. None of the legal evaluations explains that, so no "
                          "tolerance covers it.",
                          setting.release(), name_of(verdict.status), inputs, arch, verdict.reason),
              ""),
      printable(shell_word(selector_of(scaffold, inputs))), setting.release(), arch);
}

}  // namespace kerndiff
