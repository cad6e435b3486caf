#include "reference/host/declarations.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace kerndiff {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string_view text_at(Tokens tokens, std::size_t index) {
  return index < tokens.size() ? std::string_view(tokens[index].text) : std::string_view();
}

/// Reads the declaration that the tokens start with.
class DeclarationReader {
 public:
  explicit DeclarationReader(Tokens tokens) : tokens_(tokens) {}

  Declaration read() {
    for (; at_ + 1 < tokens_.size() && text(0) != ";"; ++at_) {
      if (text(0) == "{") {
        if (read_braces()) {
          break;
        }
      } else if (text(0) == "(" || text(0) == "[") {
        read_brackets();
      } else {
        read_token();
      }
    }
    take_name();
    found_.is_type |= names_class();
    found_.tokens = tokens_.first(std::min(at_ + 1, tokens_.size()));
    return std::move(found_);
  }

 private:
  std::string_view text(int offset) const { return text_at(tokens_, at_ + offset); }

  bool touches_next() const { return at_ + 1 < tokens_.size() && tokens_[at_ + 1].gap.empty(); }

  /// True of `struct A`, but not of `struct A a`.
  bool names_class() const {
    return has_class_key_ && words_since_key_ <= 1 && !found_.is_function;
  }

  void take_name() {
    if (!candidate_.empty()) {
      found_.qualifier = found_.names.empty() ? qualifier_ : found_.qualifier;
      found_.names.push_back(std::exchange(candidate_, ""));
    }
  }

  void take_names(Tokens tokens) {
    for (const Token& token : tokens) {
      if (is_identifier(token)) {
        found_.names.push_back(token.text);
      }
    }
  }

  void read_token() {
    if (text(0) == ":" && text(1) == ":" && touches_next()) {
      qualifier_ = angles_ == 0 ? candidate_ : qualifier_;
      ++at_;
    } else if (found_.is_function) {
      body_start_ = text(0) == ":" && body_start_ == 0 ? at_ : body_start_;
    } else if (is_past_name_) {
      is_past_name_ = text(0) != "," || !found_.has_initializer || found_.is_type;
    } else if (text(0) == "<" || text(0) == ">") {
      read_angle();
    } else if (angles_ == 0 && is_identifier(tokens_[at_])) {
      read_word();
    } else if (angles_ == 0) {
      read_punctuation();
    }
  }

  /// Within a template's arguments, spacing is all that tells a comparison from a bracket.
  void read_angle() {
    const bool is_spaced = angles_ > 0 && !tokens_[at_].gap.empty() && text(-1) != "template";
    if (text(0) == "<") {
      const bool opens = at_ > 0 && is_identifier(tokens_[at_ - 1]) &&
                         !is_among(text(1), {"<", "="}) && (!is_spaced || touches_next());
      angles_ += opens ? 1 : 0;
    } else if (angles_ > 0 && text(-1) != "-" && !(is_spaced && text(1) == "=" && touches_next())) {
      --angles_;
      if (angles_ == 0 && candidate_ == "template") {
        candidate_.clear();
        found_.start = at_ + 1;
      }
    }
  }

  void read_punctuation() {
    if (is_among(text(0), {"*", "&"})) {
      found_.is_const = false;
    } else if (is_among(text(0), {",", "=", ":"})) {
      take_name();
      is_past_name_ = text(0) != ",";
      found_.has_initializer |= text(0) == "=";
    }
  }

  void read_word() {
    const std::string_view word = text(0);
    if (is_among(word, {"__attribute__", "alignas", "decltype", "typeof", "__typeof__", "asm",
                        "__asm__", "explicit", "requires"})) {
      at_ = text(1) == "(" ? closing_bracket(tokens_, at_ + 1) : at_;
    } else if (is_among(word, {"struct", "class", "union", "enum"})) {
      has_class_key_ = true;
      words_since_key_ = 0;
      candidate_.clear();
    } else if (is_among(word, {"typedef", "using", "namespace", "concept"})) {
      found_.is_type = true;
    } else if (is_among(word, {"const", "void", "bool", "char", "short", "int", "long", "unsigned",
                               "float", "double", "auto"})) {
      found_.is_const |= word == "const";
      candidate_.clear();
    } else if (word != "final") {
      if (!is_among(text(-1), {":", "~"})) {
        qualifier_.clear();
        ++words_since_key_;
      }
      candidate_ = word;
      if (word == "operator") {
        skip_operator();
      }
    }
  }

  void skip_operator() {
    at_ += text(1) == "(" ? 2 : 0;
    while (!is_among(text(1), {"(", ";", ""})) {
      ++at_;
    }
  }

  void read_brackets() {
    const std::size_t end = closing_bracket(tokens_, at_);
    if (angles_ == 0 && !is_past_name_ && !found_.is_function && text(1) != "[") {
      if (text(0) == "[") {
        take_name();
      } else if (!candidate_.empty() && !is_among(text(1), {"*", "&"})) {
        found_.is_type |= at_ == found_.start + 1 && text_at(tokens_, end + 1) == "-";
        found_.is_function = !found_.has_initializer;
        take_name();
      } else if (text(-1) != ")") {
        // The name is inside, as in `float (*pointer)(float)`.
        candidate_.clear();
        take_names(tokens_.subspan(at_, end - at_));
      }
    }
    at_ = end;
  }

  /// True if they end the declaration.
  bool read_braces() {
    const std::size_t opening = std::exchange(at_, closing_bracket(tokens_, at_));
    if (angles_ > 0 && is_among(text(1), {">", ",", ")"})) {
      return false;
    }
    if (angles_ > 0) {
      // A comparison was taken for a bracket, so any word may be the name.
      angles_ = 0;
      take_names(tokens_.first(opening));
      has_class_key_ = text(1) == ";";
      words_since_key_ = 0;
      found_.is_function = !has_class_key_;
    }
    take_name();
    if (names_class() && found_.body.empty() && !found_.has_initializer) {
      read_type_body(opening);
      return false;
    }
    if (!found_.is_function && (is_past_name_ || text_at(tokens_, opening - 1) != ")")) {
      found_.has_initializer = true;
      return false;
    }
    found_.is_function = true;
    body_start_ = body_start_ == 0 ? opening : body_start_;
    found_.body = tokens_.subspan(body_start_, at_ + 1 - body_start_);
    // Those braces may have initialised a member.
    return !is_among(text(1), {",", "{", ".", "catch"});
  }

  void read_type_body(std::size_t opening) {
    found_.is_type = true;
    found_.body = tokens_.subspan(opening, at_ + 1 - opening);
    is_past_name_ = false;
    if (find_token(tokens_.subspan(found_.start, opening - found_.start), "enum") == nullptr) {
      return;
    }
    for (std::size_t index = opening; index < at_; ++index) {
      if (is_among(tokens_[index].text, {"{", ","})) {
        take_names(tokens_.subspan(index + 1, 1));
      }
    }
  }

  Tokens tokens_;
  std::size_t at_ = 0;
  Declaration found_;
  /// The latest word that may be the declared name, and what stood before its `::`.
  std::string candidate_;
  std::string qualifier_;
  int angles_ = 0;
  bool has_class_key_ = false;
  int words_since_key_ = 0;
  /// In an initialiser or a list of base classes.
  bool is_past_name_ = false;
  std::size_t body_start_ = 0;
};

/// How many tokens at the start open a namespace or a block with a linkage, if any do.
std::size_t length_of_scope_opening(Tokens tokens) {
  if (tokens[0].text == "extern" && text_at(tokens, 2) == "{") {
    return 3;
  }
  if (text_at(tokens, tokens[0].text == "inline" ? 1 : 0) != "namespace") {
    return 0;
  }
  std::size_t index = 0;
  while (!is_among(text_at(tokens, index), {"{", "=", ""})) {
    ++index;
  }
  return text_at(tokens, index) == "{" ? index + 1 : 0;
}

}  // namespace

bool Declaration::says(std::string_view word) const {
  if (body.empty()) {
    return find_token(tokens, word) != nullptr;
  }
  const auto before = static_cast<std::size_t>(body.data() - tokens.data());
  return find_token(tokens.first(before), word) != nullptr ||
         find_token(tokens.subspan(before + body.size()), word) != nullptr;
}

std::vector<Declaration> split_declarations(Tokens tokens) {
  std::vector<Declaration> declarations;
  std::vector<std::string> scopes{""};
  while (!tokens.empty()) {
    std::size_t length = length_of_scope_opening(tokens);
    if (length > 0) {
      const Token& name = tokens[length - 2];
      scopes.push_back(is_identifier(name) && name.text != "namespace" ? name.text : scopes.back());
    } else if (tokens[0].text == "}") {
      scopes.resize(std::max<std::size_t>(scopes.size() - 1, 1));
      length = 1;
    } else if (is_among(tokens[0].text, {"public", "protected", "private"})) {
      length = std::min<std::size_t>(2, tokens.size());
    } else {
      declarations.push_back(DeclarationReader(tokens).read());
      declarations.back().scope = scopes.back();
      length = declarations.back().tokens.size();
    }
    tokens = tokens.subspan(length);
  }
  return declarations;
}

}  // namespace kerndiff
