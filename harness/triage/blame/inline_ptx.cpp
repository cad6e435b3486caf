#include "harness/triage/blame/inline_ptx.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "harness/case/source.hpp"
#include "harness/judge/fault.hpp"
#include "harness/ptx/items.hpp"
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
                           .is_volatile = RE2::PartialMatch(head, "volatile")};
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

/// The template as PTX. Its placeholders, such as %0, read as registers.
std::string ptx_of(const AsmStatement& statement) {
  return replaced(replaced(replaced(statement.sections[0], "\\n", "\n"), "\\t", " "), "\"", "");
}

/// A chain that starts and goes on within one statement is safe.
bool passes_carry(std::string_view ptx) {
  ptx::StatementReader reader(ptx);
  while (!reader.is_done() && reader.peek().kind != ptx::Statement::Kind::instruction) {
    reader.advance();
  }
  return ptx::has_instruction(ptx, {"addc|subc|madc"}) ? !reader.peek().is("add|sub|mad cc")
                                                       : ptx::has_instruction(ptx, {"* cc"});
}

bool accesses_memory(std::string_view ptx) {
  return ptx::has_instruction(ptx, {"ld|st|atom|red|cp|ldmatrix|stmatrix", "* ld|st|red|cp"});
}

bool depends_on_time_or_threads(std::string_view ptx) {
  const auto is_timer = [](std::string_view name) {
    return name.starts_with("%clock") || name.starts_with("%globaltimer");
  };
  return std::ranges::any_of(ptx::symbols_in(ptx), is_timer) ||
         ptx::has_instruction(ptx, {"shfl|vote|match|redux|activemask|bar|barrier"});
}

/// What the compiler may assume of a statement, and how to say that it may not.
struct HiddenEffect {
  bool (*is_in)(std::string_view ptx);
  const char* what;
  const char* remedy;
  bool needs_clobber = false;
};

constexpr auto hidden_effects = std::to_array<HiddenEffect>({
    {passes_carry, "passes the carry flag between asm statements",
     "make each of them `asm volatile`, or join them in one statement"},
    {accesses_memory, "accesses memory without saying so",
     "make it `asm volatile` with a \"memory\" clobber", true},
    {depends_on_time_or_threads, "depends on more than its operands", "make it `asm volatile`"},
});

bool has_effect(const AsmStatement& statement, const HiddenEffect& effect) {
  const bool has_clobber = statement.sections.back().find("\"memory\"") != std::string::npos;
  const bool is_declared = statement.is_volatile && (has_clobber || !effect.needs_clobber);
  return !is_declared && effect.is_in(ptx_of(statement));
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
std::set<std::string_view> doubled_names(std::string_view ptx) {
  using Kind = ptx::Statement::Kind;
  std::set<std::string_view> doubled;
  std::vector<std::set<std::string_view>> scopes(1);
  bool is_inline = false;
  const auto define = [&](std::string_view name) {
    if (is_inline && !scopes.back().insert(name).second) {
      doubled.insert(name);
    }
  };
  for (const ptx::Statement& statement : ptx::StatementReader(ptx)) {
    // NVVM writes "// begin inline asm" and "// end inline asm" around each.
    if (const auto mark = statement.blanks.rfind(" inline asm"); mark != std::string_view::npos) {
      is_inline = statement.blanks.substr(0, mark).ends_with("begin");
    }
    if (statement.kind == Kind::open_scope) {
      scopes.emplace_back();
    } else if (statement.kind == Kind::close_scope && scopes.size() > 1) {
      scopes.pop_back();
    } else if (statement.kind == Kind::label) {
      define(statement.operand_text);
    }
    for (const ptx::Declaration& variable : ptx::declarations_in(statement.text)) {
      define(variable.name);
    }
  }
  return doubled;
}

std::optional<Check> check_doubled_names(const std::string& ptx, const OwnFiles& files) {
  for (const std::string_view name : doubled_names(ptx)) {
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
