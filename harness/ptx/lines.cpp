#include "harness/ptx/lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "harness/ptx/items.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::ptx {
namespace {

bool is_noise(const Statement& statement) {
  return statement.is(".version|.loc|.file") ||
         (statement.is(".section") && statement.operand_text.starts_with(".debug"));
}

/// From CUDA 13.1 such an instruction is `.b32` where it was `.u32` or `.f32`.
bool is_only_moved(const Statement& statement, const Token& type) {
  constexpr std::array<std::string_view, 6> types{".u8", ".u16", ".u32", ".u64", ".f32", ".f64"};
  return type.kind == Token::Kind::dotted && std::ranges::count(types, type.text) > 0 &&
         statement.is("ld|st|mov|selp");
}

/// Adds the lines of one item, whose numbered names are its own.
class ItemReader {
 public:
  explicit ItemReader(Lines& module) : module_(module) {}

  void read(const Item& item) {
    for (const Statement& statement : StatementReader(item.text)) {
      note_declarations(statement);
    }
    for (const Statement& statement : StatementReader(item.text, item.head.line)) {
      if (!is_noise(statement) && register_ranges(statement).empty()) {
        add(statement);
      }
    }
    for (auto& [line, shape] : drafts_) {
      const bool is_idle_label =
          line.uses.size() == 1 && line.text.ends_with(':') && use_counts_[line.uses[0].name] == 1;
      if (!is_idle_label) {
        line.shape = short_digest(shape);
        module_.lines.push_back(std::move(line));
      }
    }
  }

 private:
  struct Draft {
    Line line;
    std::string shape;
  };

  static std::vector<Declaration> register_ranges(const Statement& statement) {
    if (statement.mnemonic != ".reg") {
      return {};
    }
    std::vector<Declaration> all = declarations_in(statement.text);
    return std::ranges::all_of(all, &Declaration::is_range) ? all : std::vector<Declaration>{};
  }

  void note_declarations(const Statement& statement) {
    for (const Declaration& range : register_ranges(statement)) {
      // Releases differ on whether a float lives in %f or in %r.
      prefix_kinds_[range.name] = fmt::format("%{}", range.type.bits);
    }
    if (statement.kind == Statement::Kind::label) {
      label_kinds_[statement.operand_text] = "label";
    }
  }

  /// What stands for a numbered name in a line's shape. Null for any other word.
  const std::string* kind_of(std::string_view word) const {
    if (const auto label = label_kinds_.find(word); label != label_kinds_.end()) {
      return &label->second;
    }
    const std::string_view prefix = word.substr(0, word.find_last_not_of("0123456789") + 1);
    const auto found = prefix_kinds_.find(prefix);
    return found != prefix_kinds_.end() && prefix != word ? &found->second : nullptr;
  }

  void add(const Statement& statement) {
    bool follows_blanks = !statement.blanks.empty();
    for (const Token& token : Lexer(statement.text, statement.line)) {
      if (drafts_.empty() || drafts_.back().line.number != token.line) {
        drafts_.push_back({{.number = token.line, .opcode = std::string(statement.opcode())}});
      } else if (follows_blanks || !token.blanks.empty()) {
        drafts_.back().line.text += ' ';
        drafts_.back().shape += ' ';
      }
      follows_blanks = false;
      auto& [line, shape] = drafts_.back();
      if (const std::string* kind =
              token.kind == Token::Kind::name ? kind_of(token.text) : nullptr) {
        const auto [entry, is_new] = indices_.emplace(token.text, module_.names.size());
        if (is_new) {
          module_.names.emplace_back(token.text);
        }
        line.uses.push_back({line.text.size(), entry->second});
        ++use_counts_[entry->second];
        shape += '\n' + *kind + '\n';
      } else if (is_only_moved(statement, token)) {
        shape.append(".b").append(token.text.substr(2));
      } else {
        shape += token.text;
      }
      line.text += token.text;
    }
  }

  Lines& module_;
  std::vector<Draft> drafts_;
  std::unordered_map<std::string_view, std::string> prefix_kinds_{{"__local_depot", "frame"}};
  std::unordered_map<std::string_view, std::string> label_kinds_;
  std::unordered_map<std::string_view, std::size_t> indices_;
  std::unordered_map<std::size_t, std::size_t> use_counts_;
};

}  // namespace

Lines read_lines(std::string_view text) {
  Lines module;
  for (const Item& item : items_of(text)) {
    ItemReader(module).read(item);
  }
  return module;
}

}  // namespace kerndiff::ptx
