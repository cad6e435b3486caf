#include "reports/ptx_lines.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>
#include <unordered_map>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

bool is_word_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_' ||
         character == '$' || character == '%';
}

/// Single spaces, and no comments. `is_in_comment` carries a block comment to the next line.
std::string tidied(std::string_view line, bool& is_in_comment) {
  std::string text;
  bool is_in_string = false;
  for (std::size_t index = 0; index < line.size(); ++index) {
    const std::string_view pair = line.substr(index, 2);
    if (is_in_comment) {
      is_in_comment = pair != "*/";
      index += is_in_comment ? 0 : 1;
    } else if (is_in_string || line[index] == '"') {
      is_in_string = is_in_string != (line[index] == '"');
      text += line[index];
    } else if (pair == "//") {
      break;
    } else if (pair == "/*" || std::isspace(static_cast<unsigned char>(line[index])) != 0) {
      is_in_comment = pair == "/*";
      index += is_in_comment ? 1 : 0;
      text += text.ends_with(' ') ? "" : " ";
    } else {
      text += line[index];
    }
  }
  return std::string(trim(text));
}

std::vector<PtxLine> significant_lines(std::string_view ptx) {
  static const RE2 noise(R"(\.(version|loc|file) .*)", RE2::Latin1);
  std::vector<PtxLine> lines;
  bool is_in_comment = false;
  bool is_in_debug_section = false;
  std::size_t number = 0;
  for (const std::string_view line : split(ptx, '\n')) {
    ++number;
    std::string text = tidied(line, is_in_comment);
    if (is_in_debug_section || text.starts_with(".section .debug")) {
      is_in_debug_section = !text.ends_with('}');
    } else if (!text.empty() && (text[0] != '.' || !RE2::FullMatch(text, noise))) {
      lines.push_back({number, std::move(text)});
    }
  }
  return lines;
}

bool starts_function(const PtxLine& line) {
  static const RE2 start(R"((\.\w+ )*\.(entry|func)\b.*)", RE2::Latin1);
  return line.text[0] == '.' && RE2::FullMatch(line.text, start);
}

/// The label that a line defines, or nothing.
std::string_view label_of(std::string_view text) {
  const std::size_t end = std::ranges::find_if_not(text, is_word_character) - text.begin();
  const std::string_view rest = text.substr(end);
  return rest.starts_with(':') || rest.starts_with(" :") ? text.substr(0, end) : "";
}

/// From CUDA 13.1 such an instruction is `.b32` where it was `.u32` or `.f32`.
std::string untyped(const PtxLine& line, const std::string& modifier) {
  constexpr std::array<std::string_view, 4> movers{"ld", "st", "mov", "selp"};
  constexpr std::array<std::string_view, 6> types{"u8", "u16", "u32", "u64", "f32", "f64"};
  return std::ranges::count(types, modifier) > 0 && std::ranges::count(movers, line.opcode()) > 0
             ? 'b' + modifier.substr(1)
             : modifier;
}

class FunctionReader {
 public:
  explicit FunctionReader(PtxLines& module) : module_(module) {}

  void read(std::span<PtxLine> lines) {
    for (PtxLine& line : lines) {
      note_declaration(line);
    }
    for (PtxLine& line : lines) {
      find_names(line);
    }
    for (PtxLine& line : lines) {
      const bool is_idle_label =
          line.uses.size() == 1 && line.text.ends_with(':') && use_counts_[line.uses[0].name] == 1;
      if (!line.text.empty() && !is_idle_label) {
        module_.lines.push_back(std::move(line));
      }
    }
  }

 private:
  void note_declaration(PtxLine& line) {
    static const RE2 registers(R"(\.reg \.[a-z]+(\w*) ([%\w]+)<\d+> ?;)", RE2::Latin1);
    std::string width;
    std::string prefix;
    if (line.text[0] == '.' && RE2::FullMatch(line.text, registers, &width, &prefix)) {
      // Releases differ on whether a float lives in %f or in %r.
      prefix_kinds_[prefix] = "%" + width;
      line.text.clear();
    } else if (const std::string label(label_of(line.text)); !label.empty()) {
      label_kinds_[label] = "label";
    }
  }

  /// What stands for a numbered name in a line's shape. Null for any other word.
  const std::string* kind_of(const std::string& word) const {
    if (const auto label = label_kinds_.find(word); label != label_kinds_.end()) {
      return &label->second;
    }
    const std::string prefix = word.substr(0, word.find_last_not_of("0123456789") + 1);
    const auto found = prefix_kinds_.find(prefix);
    return found != prefix_kinds_.end() && prefix != word ? &found->second : nullptr;
  }

  void find_names(PtxLine& line) {
    const std::string& text = line.text;
    std::string shape;
    for (auto start = text.begin(); start != text.end();) {
      const auto end = std::max(start + 1, std::find_if_not(start, text.end(), is_word_character));
      const std::string word(start, end);
      const bool is_modifier = start != text.begin() && *(start - 1) == '.';
      if (const std::string* kind = is_modifier ? nullptr : kind_of(word)) {
        const auto [entry, is_new] = indices_.emplace(word, module_.names.size());
        if (is_new) {
          module_.names.push_back(word);
        }
        line.uses.push_back({static_cast<std::size_t>(start - text.begin()), entry->second});
        ++use_counts_[entry->second];
        shape += '\n' + *kind + '\n';
      } else {
        shape += is_modifier ? untyped(line, word) : word;
      }
      start = end;
    }
    line.shape = short_digest(shape);
  }

  PtxLines& module_;
  std::unordered_map<std::string, std::string> prefix_kinds_{{"__local_depot", "frame"}};
  std::unordered_map<std::string, std::string> label_kinds_;
  std::unordered_map<std::string, std::size_t> indices_;
  std::unordered_map<std::size_t, std::size_t> use_counts_;
};

}  // namespace

std::string_view PtxLine::opcode() const {
  constexpr std::size_t longest = 64;
  std::string_view start = std::string_view(text).substr(0, longest);
  start.remove_prefix(start.starts_with('@') ? start.find(' ') + 1 : 0);
  return start.substr(0, start.find_first_of(". "));
}

PtxLines read_ptx_lines(std::string_view ptx) {
  std::vector<PtxLine> lines = significant_lines(ptx);
  PtxLines module;
  for (auto start = lines.begin(); start != lines.end();) {
    const auto end = std::find_if(start + 1, lines.end(), starts_function);
    FunctionReader(module).read({start, end});
    start = end;
  }
  return module;
}

}  // namespace kerndiff
