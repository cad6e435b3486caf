#include "harness/scaffold/draft_text.hpp"

#include <fmt/format.h>

#include "harness/support/text.hpp"
#include "harness/triage/case_files.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t line_width = 100;
constexpr std::size_t longest_shown_list = 4;

/// Such as "const float*, input, length rows * columns".
std::string caption_of(const Slot& slot, const Annotation& annotation) {
  std::vector<std::string> parts{slot.declared, annotation.direction};
  if (!annotation.length.empty()) {
    parts.push_back(fmt::format("length {}{}", annotation.length,
                                slot.lanes == 1 ? "" : fmt::format(" * {}", slot.lanes)));
  }
  std::erase(parts, "");
  return join(parts, ", ");
}

std::string contents_of(const Argument& argument, const Wish& wish) {
  const auto number = [&](Bits bits) { return to_decimal(argument.type, bits); };
  if (!wish.file.empty()) {
    return wish.file.filename();
  }
  if (const auto* generator = std::get_if<Generator>(&argument.input)) {
    const std::string first = number(generator->first);
    const std::string second = number(generator->second);
    return generator->kind == Generator::Kind::fill ? "all " + first
           : generator->kind == Generator::Kind::iota
               ? fmt::format("from {} in steps of {}", first, second)
               : fmt::format("{} to {}", first, second);
  }
  std::vector<std::string> numbers;
  const auto* list = std::get_if<Buffer>(&argument.input);
  for (std::size_t index = 0;
       list != nullptr && index < std::min(list->size(), longest_shown_list + 1); ++index) {
    numbers.push_back(index < longest_shown_list ? number((*list)[index]) : "...");
  }
  return join(numbers, ", ");
}

std::string rule_of(const Argument& argument) {
  const Tolerance& rule = argument.tolerance;
  switch (rule.kind) {
    case Tolerance::Kind::ulp:
      return fmt::format("within {} ulp", rule.ulp);
    case Tolerance::Kind::absolute_relative:
      return fmt::format("within abs {}, rel {}", rule.absolute, rule.relative);
    case Tolerance::Kind::sum:
      return "a sum in any order";
    default:
      return argument.unordered_record != 0 ? "unordered" : "";
  }
}

std::string shape_text(const Dimensions& shape) {
  return fmt::to_string(fmt::join(shape.begin(),
                                  shape.begin() + (shape[2] != 1   ? 3
                                                   : shape[1] != 1 ? 2
                                                                   : 1),
                                  " x "));
}

}  // namespace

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

std::string annotated_manifest(const Scaffold& scaffold) {
  const auto& [subject, draft] = scaffold;
  ManifestLayout layout{.folder = std::filesystem::weakly_canonical(
                            std::filesystem::absolute(draft.test_case.manifest).parent_path())};
  for (std::size_t position = 0; position < subject.slots.size(); ++position) {
    const Annotation& annotation = draft.annotations[position];
    const Slot& slot = subject.slots[position];
    std::string comments =
        slot.is_buffer || slot.lanes > 1 ? wrapped(caption_of(slot, annotation), "    // ") : "";
    comments += wrapped(join(annotation.reasons, " "), "    // ");
    layout.arguments.push_back({std::move(comments), subject.wishes.arguments[position].file});
  }
  std::string text = wrapped(
      "Written by `kerndiff new`, which guessed the sizes and the inputs. Edit it freely.", "// ");
  for (const std::string& note : draft.notes) {
    text += wrapped(note, "// ");
  }
  return text + (draft.problem.empty() ? "" : wrapped("TO EDIT: " + draft.problem, "// ")) +
         manifest_text(draft.test_case, layout);
}

std::string summary_of(const Scaffold& scaffold) {
  const auto& [subject, draft] = scaffold;
  const Launch& launch = *draft.test_case.launch;
  std::vector<std::vector<Cell>> rows;
  std::string reasons;
  for (std::size_t position = 0; position < subject.slots.size(); ++position) {
    const Argument& argument = draft.test_case.arguments[position];
    const Annotation& annotation = draft.annotations[position];
    const std::string type(name_of(argument.type));
    std::vector<std::string> parts{annotation.direction,
                                   contents_of(argument, subject.wishes.arguments[position]),
                                   rule_of(argument)};
    std::erase(parts, "");
    rows.push_back({{argument.name},
                    {argument.by_value ? type : fmt::format("{}[{}]", type, argument.count)},
                    {join(parts, "; ")}});
    if (!annotation.reasons.empty()) {
      reasons += wrapped(fmt::format("{}: {}", argument.name, join(annotation.reasons, " ")), "  ");
    }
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

}  // namespace kerndiff
