#include "harness/triage/blame/inline_ptx.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "harness/case/source.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// One `asm` statement of a source. The numbers are offsets in its text.
struct AsmStatement {
  std::size_t qualifiers = 0;
  std::size_t opening = 0;
  std::size_t closing = 0;
  bool is_volatile = false;
  /// Its template, outputs, inputs and clobbers, as far as it has them.
  std::vector<std::string> sections{""};
};

std::vector<AsmStatement> asm_statements_in(const std::string& text) {
  static const RE2 start(
      R"re(//[^\n]*|/\*(?s:.)*?\*/|"(?:[^"\\\n]|\\.)*"|\b(?:asm|__asm|__asm__)\b([\w\s]*\())re",
      RE2::Latin1);
  static const RE2 token(R"re((//[^\n]*|/\*(?s:.)*?\*/|"(?:[^"\\\n]|\\.)*"|\S))re", RE2::Latin1);
  std::vector<AsmStatement> statements;
  re2::StringPiece rest(text);
  for (re2::StringPiece head; RE2::FindAndConsume(&rest, start, &head);) {
    if (head.empty()) {
      continue;
    }
    AsmStatement statement{.qualifiers = static_cast<std::size_t>(head.data() - text.data()),
                           .opening = text.size() - rest.size() - 1,
                           .is_volatile = head.find("volatile") != re2::StringPiece::npos};
    int depth = 1;
    for (std::string piece; depth > 0 && RE2::FindAndConsume(&rest, token, &piece);) {
      depth += static_cast<int>(piece == "(") - static_cast<int>(piece == ")");
      if (depth == 1 && piece == ":") {
        statement.sections.emplace_back();
      } else if (piece.starts_with('"')) {
        statement.sections.back() += piece;
      }
    }
    statement.closing = text.size() - rest.size() - 1;
    if (depth == 0) {
      statements.push_back(std::move(statement));
    }
  }
  return statements;
}

/// What the compiler may assume of a statement, and how to say that it may not.
struct HiddenEffect {
  const char* pattern;
  const char* what;
  const char* remedy;
  bool needs_clobber = false;
};

constexpr auto hidden_effects = std::to_array<HiddenEffect>({
    {R"(\b(addc|subc|madc)\.|\.cc\.)", "passes the carry flag between asm statements",
     "make each of them `asm volatile`, or join them in one statement"},
    {R"(\b(ld|st|atom|red|cp|ldmatrix|stmatrix)\.)", "accesses memory without saying so",
     "make it `asm volatile` with a \"memory\" clobber", true},
    {R"(%%?(clock|globaltimer)|\b(shfl|vote|match|redux|activemask|bar|barrier)\.)",
     "depends on more than its operands", "make it `asm volatile`"},
});

bool has_effect(const AsmStatement& statement, const HiddenEffect& effect) {
  static const RE2 whole_chain(R"re(^[^;]*\b(add|sub|mad)(\.\w+)*\.cc\..*\b(addc|subc|madc)\.)re");
  const std::string code = replaced(replaced(statement.sections[0], "\\n", " "), "\\t", " ");
  const bool has_clobber = statement.sections.back().find("\"memory\"") != std::string::npos;
  const bool is_declared = statement.is_volatile && (has_clobber || !effect.needs_clobber);
  const bool is_self_contained =
      &effect == hidden_effects.data() && RE2::PartialMatch(code, whole_chain);
  return !is_declared && !is_self_contained && RE2::PartialMatch(code, effect.pattern);
}

/// The user's own sources and headers, by their absolute paths.
using OwnFiles = std::map<Path, std::string>;

OwnFiles own_files_of(const Case& test_case, const Compilation& code) {
  OwnFiles files;
  for (const auto& [name, contents_digest] : code.headers) {
    if (const Path path = test_case.source().path.parent_path() / name; !contents_digest.empty()) {
      files[path.lexically_normal()] = read_file(path);
    }
  }
  for (const Source& source : test_case.program.sources) {
    files[source.path] = source.text;
  }
  return files;
}

/// Declares the effect in each statement that has it. Returns the place of the first, or "".
std::string declare_effect(OwnFiles& files, const HiddenEffect& effect) {
  std::string place;
  for (auto& [path, text] : files) {
    std::vector<AsmStatement> statements = asm_statements_in(text);
    std::erase_if(statements, [&](const AsmStatement& one) { return !has_effect(one, effect); });
    if (place.empty() && !statements.empty()) {
      place = fmt::format("{}:{}", path.filename().string(),
                          1 + std::ranges::count(text.substr(0, statements[0].opening), '\n'));
    }
    // From the end, so that the other offsets hold.
    std::ranges::reverse(statements);
    for (const AsmStatement& statement : statements) {
      const std::size_t sections = std::min<std::size_t>(statement.sections.size(), 4);
      if (effect.needs_clobber) {
        const bool has_others = sections == 4 && !statement.sections.back().empty();
        text.insert(statement.closing, std::string(" : : :").substr(0, 2 * (4 - sections)) +
                                           (has_others ? ", " : " ") + "\"memory\"");
      }
      text.replace(statement.qualifiers, statement.opening - statement.qualifiers, " volatile");
    }
  }
  return place;
}

/// The case with these files, which are written under `root` in the same layout.
Case mirrored(Case test_case, const OwnFiles& files, const Path& root) {
  const auto move = [&](Path& path) { path = root / path.relative_path(); };
  for (const auto& [path, text] : files) {
    write_file(root / path.relative_path(), text);
  }
  for (Source& source : test_case.program.sources) {
    source.text = files.at(source.path);
    move(source.path);
  }
  std::ranges::for_each(test_case.program.include_folders, move);
  for (std::string& option : test_case.program.options) {
    RE2::Replace(&option, "^(-I ?|--?(?:include-path|pre-include|include)[= ])/",
                 "\\1" + root.string() + "/");
  }
  return test_case;
}

std::optional<Check> check_hidden_effects(Executor& executor, const Suspect& suspect,
                                          const OwnFiles& files) {
  for (const HiddenEffect& effect : hidden_effects) {
    OwnFiles declared = files;
    const std::string place = declare_effect(declared, effect);
    if (place.empty()) {
      continue;
    }
    const ScratchFolder scratch;
    const Case mended = mirrored(suspect.test_case, declared, scratch.path());
    if (is_free_of(suspect.verdict, executor.judge(mended, suspect.setting))) {
      return Check{"inline PTX", Check::Finding::objects,
                   fmt::format("its inline PTX {} ({}), so the compiler may move or drop it; {}",
                               effect.what, place, effect.remedy)};
    }
  }
  return std::nullopt;
}

/// The labels and registers that inline PTX defines twice in one scope.
std::set<std::string> doubled_names(const std::string& ptx) {
  static const RE2 piece(
      R"re((// (?:begin|end) inline asm|[{}])|//[^\n]*|"[^"\n]*"|\w*::|([\w$%]+)\s*:(?:\s|$)|)re"
      R"re(\.(?:reg|shared|local)\s*(?:\.\w+\s+(?:\d+\s+)?)+([\w$%]+))re",
      RE2::Latin1);
  std::set<std::string> doubled;
  std::vector<std::set<std::string>> scopes(1);
  bool is_inline = false;
  re2::StringPiece rest(ptx);
  for (std::string mark, label, variable;
       RE2::FindAndConsume(&rest, piece, &mark, &label, &variable);) {
    const std::string name = label + variable;
    if (mark == "{") {
      scopes.emplace_back();
    } else if (mark == "}" && scopes.size() > 1) {
      scopes.pop_back();
    } else if (mark.starts_with("//")) {
      is_inline = mark.starts_with("// begin");
    } else if (is_inline && !name.empty() && !scopes.back().insert(name).second) {
      doubled.insert(name);
    }
  }
  return doubled;
}

std::optional<Check> check_doubled_names(const std::string& ptx, const OwnFiles& files) {
  for (const std::string& name : doubled_names(ptx)) {
    for (const auto& [path, text] : files) {
      const std::vector<AsmStatement> statements = asm_statements_in(text);
      const auto found = std::ranges::find_if(statements, [&](const AsmStatement& one) {
        return one.sections[0].find(name) != std::string::npos;
      });
      if (found != statements.end()) {
        return Check{
            "inline PTX", Check::Finding::objects,
            fmt::format("its inline PTX defines '{}' outside braces ({}:{}), and unrolling or "
                        "inlining may copy it; put the statement's whole text in {{ }}",
                        name, path.filename().string(),
                        1 + std::ranges::count(text.substr(0, found->opening), '\n'))};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Check> check_inline_ptx(Executor& executor, const Suspect& suspect) {
  const Verdict& verdict = suspect.verdict;
  if (!is_failure(verdict.status) || !uses(suspect.test_case, Language::cuda)) {
    return std::nullopt;
  }
  const bool is_refused = verdict.error && verdict.error->stage <= Stage::load;
  if (is_refused && verdict.status != Status::fail) {
    return std::nullopt;  // No source excuses a crash.
  }
  Setting to_ptx = suspect.setting;
  to_ptx.target.route = to_ptx.target.route == Route::cubin ? Route::ptx : to_ptx.target.route;
  const Compilation code = executor.compile(suspect.test_case, to_ptx);
  const OwnFiles files = own_files_of(suspect.whole_case(), code);
  return is_refused ? check_doubled_names(code.ptx, files)
                    : check_hidden_effects(executor, suspect, files);
}

}  // namespace kerndiff
