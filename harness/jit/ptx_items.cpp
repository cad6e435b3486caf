#include "harness/jit/ptx_items.hpp"

#include <re2/re2.h>

#include <map>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using Kind = PtxItem::Kind;
using Linkage = PtxItem::Linkage;

std::string without_comments(std::string_view ptx) {
  static const RE2 comment_or_string(R"re(("[^"\n]*")|//[^\n]*|(?s:/\*.*?\*/))re", RE2::Latin1);
  std::string code(ptx);
  RE2::GlobalReplace(&code, comment_or_string, R"(\1)");
  return code;
}

/// A declaration ends at its semicolon, or with a body in braces that is no initial value.
std::size_t length_of_declaration(std::string_view text) {
  int depth = 0;
  bool has_value = false;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    if (letter == '"') {
      index = std::min(text.find('"', index + 1), text.size());
    }
    has_value = has_value || (letter == '=' && depth == 0);
    depth += static_cast<int>(letter == '{') - static_cast<int>(letter == '}');
    // A function's head may hold a pragma, with a semicolon of its own.
    const bool ends =
        letter == ';' ? !text.substr(0, index).ends_with('"') : letter == '}' && !has_value;
    if (depth <= 0 && ends) {
      return index + 1;
    }
  }
  return text.size();
}

PtxItem classify(std::string text) {
  static const RE2 function(
      R"(^(?:\.\w+\s+)?\.(entry|func)\s*(?:\.attribute\s*\([^)]*\)+\s*)?(?:\([^)]*\)\s*)?([\w$%]+))",
      RE2::Latin1);
  static const RE2 variable(
      R"(^(?:\.\w+\s+)?\.(?:global|const|shared)\b(?:\s*\.\w+(?:\([^)]*\)+)?|\s+\d+)*\s+([\w$%]+))",
      RE2::Latin1);
  PtxItem item{.text = std::move(text)};
  for (const auto& [word, linkage] : {std::pair{".visible", Linkage::visible},
                                      {".weak", Linkage::weak},
                                      {".common", Linkage::weak},
                                      {".extern", Linkage::external}}) {
    item.linkage = item.text.starts_with(word) ? linkage : item.linkage;
  }
  if (std::string kind; RE2::PartialMatch(item.text, function, &kind, &item.name)) {
    item.kind = kind == "entry" ? Kind::kernel : Kind::function;
    item.is_definition = item.text.ends_with('}');
  } else if (RE2::PartialMatch(item.text, variable, &item.name)) {
    item.kind = Kind::variable;
    item.is_definition = item.linkage != Linkage::external;
  }
  return item;
}

bool is_symbol_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '$' || letter == '%';
}

/// The system calls of PTX, and the device runtime, of which a driver may have a part.
bool driver_may_define(const std::string& name) {
  static const RE2 names(
      "vf?printf|malloc|free|__assertfail|__profile|(__)?cuda[A-Z].*|__cuda_.*|cnp[A-Z].*");
  return RE2::FullMatch(name, names);
}

}  // namespace

std::vector<PtxItem> split_ptx(std::string_view ptx) {
  static const RE2 directive(
      R"re(\.(?:version|address_size)\s+[\d.]+|\.target\s+\w+(?:\s*,\s*\w+)*)re"
      R"re(|\.file\s+\d+\s+"[^"\n]*"(?:\s*,\s*\d+)*|\.pragma[^;]*;)re",
      RE2::Latin1);
  const std::string code = without_comments(ptx);
  std::vector<PtxItem> items;
  for (std::string_view rest = trim(code); !rest.empty(); rest = trim(rest)) {
    re2::StringPiece after(rest.data(), rest.size());
    const bool is_directive = RE2::Consume(&after, directive);
    const std::string text(
        rest.substr(0, is_directive ? rest.size() - after.size() : length_of_declaration(rest)));
    items.push_back(is_directive ? PtxItem{.kind = Kind::directive, .text = text} : classify(text));
    rest.remove_prefix(text.size());
  }
  return items;
}

void for_each_symbol(std::string_view text, const std::function<void(std::string_view)>& visit) {
  for (std::size_t start = 0; start < text.size();) {
    std::size_t end = start;
    while (end < text.size() && is_symbol_letter(text[end])) {
      ++end;
    }
    // A dot on either side makes it part of an instruction's name.
    const bool is_dotted = (start > 0 && text[start - 1] == '.') || text.substr(end, 1) == ".";
    if (end > start && !is_dotted) {
      visit(text.substr(start, end - start));
    }
    start = std::max(end, start + 1);
  }
}

std::vector<std::string> unresolved_functions(std::string_view ptx) {
  if (ptx.find(".extern") == std::string_view::npos) {
    return {};
  }
  const std::vector<PtxItem> items = split_ptx(ptx);
  std::map<std::string, const PtxItem*, std::less<>> unvisited;
  std::vector<const PtxItem*> reached;
  for (const PtxItem& item : items) {
    if (item.kind == Kind::kernel) {
      reached.push_back(&item);
    } else if (!item.name.empty() && (item.is_definition || !unvisited.contains(item.name))) {
      unvisited[item.name] = &item;
    }
  }
  std::vector<std::string> names;
  for (std::size_t index = 0; index < reached.size(); ++index) {
    const PtxItem& item = *reached[index];
    if (item.kind == Kind::function && item.linkage == Linkage::external &&
        !driver_may_define(item.name)) {
      names.push_back(item.name);
    }
    for_each_symbol(item.text, [&](std::string_view symbol) {
      if (const auto found = unvisited.find(symbol); found != unvisited.end()) {
        reached.push_back(found->second);
        unvisited.erase(found);
      }
    });
  }
  return names;
}

}  // namespace kerndiff
