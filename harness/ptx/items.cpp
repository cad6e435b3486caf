#include "harness/ptx/items.hpp"

#include <algorithm>

namespace kerndiff::ptx {
namespace {

Item::Linkage accept_linkage(Lexer& lexer) {
  using enum Item::Linkage;
  return lexer.accept(".visible")                           ? visible
         : lexer.accept(".weak") || lexer.accept(".common") ? weak
         : lexer.accept(".extern")                          ? external
                                                            : internal;
}

std::optional<Space> space_at(const Lexer& lexer) {
  return lexer.at(Token::Kind::dotted) ? find_space(lexer.peek().text.substr(1)) : std::nullopt;
}

/// What stands between the state space and the name.
Declaration read_storage(Lexer& lexer, Space space) {
  Declaration storage{.space = space};
  while (lexer.at(Token::Kind::dotted) || lexer.at(Token::Kind::number)) {
    const std::string_view word = lexer.take().text.substr(1);
    storage.type = find_type(word).value_or(storage.type);
    storage.is_pointer = storage.is_pointer || word == "ptr";
    storage.elements = word == "v2" ? 2 : word == "v4" ? 4 : storage.elements;
    lexer.skip_brackets("(", ")");
  }
  return storage;
}

/// Skips to the next name of a list. Returns how many values the outermost braces hold.
std::uint64_t skip_value(Lexer& lexer) {
  std::uint64_t values = 1;
  for (int depth = 0; !lexer.is_done() && (depth > 0 || !lexer.at(",")); lexer.advance()) {
    depth += static_cast<int>(lexer.at("{")) - static_cast<int>(lexer.at("}"));
    values += depth == 1 && lexer.at(",") ? 1 : 0;
  }
  return values;
}

Declaration read_declarator(Lexer& lexer, Declaration declared) {
  declared.name = lexer.take().text;
  declared.is_range = lexer.at("<");
  bool is_unsized = false;
  for (; lexer.accept("["); lexer.accept("]")) {
    is_unsized = is_unsized || lexer.at("]");
    declared.elements *= lexer.at("]") ? 1 : lexer.take().integer();
  }
  declared.has_value = lexer.at("=");
  const std::uint64_t values = skip_value(lexer);
  if (is_unsized) {
    declared.elements *= declared.has_value ? values : 0;
  }
  return declared;
}

void read_function_head(Lexer& lexer, Item& item) {
  item.kind = lexer.take().text == ".entry" ? Item::Kind::kernel : Item::Kind::function;
  if (lexer.accept(".attribute")) {
    lexer.skip_brackets("(", ")");
  }
  lexer.skip_brackets("(", ")");  // Its results.
  item.name = lexer.take().text;
  const Token first = lexer.peek();
  lexer.skip_brackets("(", ")");
  item.parameters = lexer.text_since(first);
}

Item classify(const Statement& head) {
  Lexer lexer(head.text);
  Item item{.linkage = accept_linkage(lexer), .text = head.text, .head = head};
  if (lexer.at(".entry") || lexer.at(".func")) {
    read_function_head(lexer, item);
  } else if (const std::optional<Space> space = space_at(lexer)) {
    read_storage(lexer, *space);
    item.kind = Item::Kind::variable;
    item.name = lexer.peek().text;
    item.is_definition = item.linkage != Item::Linkage::external;
  }
  item.kind = item.name.empty() ? Item::Kind::other : item.kind;
  return item;
}

}  // namespace

std::vector<Declaration> declarations_in(std::string_view text) {
  Lexer lexer(text);
  accept_linkage(lexer);
  lexer.accept("(");
  std::vector<Declaration> declarations;
  std::optional<Declaration> storage;
  do {
    if (const std::optional<Space> space = space_at(lexer)) {
      storage = read_storage(lexer, *space);
    }
    if (storage && lexer.at(Token::Kind::name)) {
      declarations.push_back(read_declarator(lexer, *storage));
    }
  } while (lexer.accept(","));
  return declarations;
}

std::vector<Item> items_of(std::string_view text) {
  std::vector<Item> items;
  std::size_t depth = 0;
  for (const Statement& statement : StatementReader(text)) {
    depth += statement.kind == Statement::Kind::open_scope ? 1 : 0;
    if (depth == 0 || items.empty()) {
      items.push_back(classify(statement));
      continue;
    }
    depth -= statement.kind == Statement::Kind::close_scope ? 1 : 0;
    Item& item = items.back();
    item.text = {item.text.begin(), statement.text.end()};
    item.is_definition = depth == 0;
  }
  return items;
}

}  // namespace kerndiff::ptx
