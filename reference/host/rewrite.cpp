#include "reference/host/rewrite.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "harness/model/symbol_names.hpp"
#include "harness/support/text.hpp"
#include "reference/host/job.hpp"
#include "reference/host/tokens.hpp"

namespace kerndiff {
namespace {

/// Makes each `name[]` a reference to the launch's dynamic shared memory. False if there is none.
bool bind_dynamic_arrays(Tokens declaration) {
  bool found = false;
  bool needs_initializer = false;
  for (std::size_t index = 1; index < declaration.size(); ++index) {
    std::string& text = declaration[index].text;
    if (text == "]" && index >= 2 && declaration[index - 1].text == "[") {
      declaration[index - 2].text = fmt::format("(&{})", declaration[index - 2].text);
      found = needs_initializer = true;
    } else if (needs_initializer && (text == "," || text == ";")) {
      text.insert(0, " = ::kerndiff::shim::DynamicShared{}");
      needs_initializer = false;
    }
  }
  return found;
}

/// CUDA lets `alignas` follow `__shared__`, where C++ wants it before any storage class.
void move_alignment_to_front(Tokens declaration) {
  Token* token = find_token(declaration.subspan(1), "alignas");
  if (token == nullptr || declaration.back().text == "{") {
    return;
  }
  std::string alignment = std::exchange(token->text, "");
  int depth = 0;
  do {
    ++token;
    depth += token->text == "(" ? 1 : 0;
    depth -= token->text == ")" ? 1 : 0;
    alignment.append(token->gap.empty() ? "" : " ").append(std::exchange(token->text, ""));
  } while (depth > 0 && token != &declaration.back());
  declaration.front().text.insert(0, alignment);
}

/// One copy of a shared variable serves all the blocks that a host thread runs in turn.
void rewrite_shared(Tokens declaration, Token& keyword, SharedStorage kind) {
  const bool has_storage =
      find_token(declaration, "static") != nullptr || find_token(declaration, "extern") != nullptr;
  // g++ gives no guards to a variable that is aligned to more than 64 bytes.
  keyword.text = kind != SharedStorage::static_variable
                     ? "thread_local __attribute__((aligned(128)))"
                     : fmt::format("{}__attribute__((aligned(32)))", has_storage ? "" : "static ");
  if (Token* storage = find_token(declaration, "extern")) {
    storage->text = "static";
    if (Token* linkage = find_token(declaration, "\"C\"")) {
      linkage->text.clear();
    }
    if (bind_dynamic_arrays(declaration)) {
      keyword.text = kind == SharedStorage::for_each_block ? "thread_local" : "";
    }
  }
  move_alignment_to_front(declaration);
}

/// What the brace that ends `head` adds to the qualified names inside it.
std::string scope_opened_by(Tokens head) {
  std::string scope;
  if (Token* keyword = find_token(head, "namespace")) {
    for (const Token& token : Tokens(keyword + 1, &head.back())) {
      scope += token.text;
    }
  }
  return scope.empty() ? "" : scope + "::";
}

/// Where the demangled signature has `wanted` outside all brackets, for the last time.
std::size_t find_last_outside_brackets(std::string_view text, char wanted) {
  int depth = 0;
  for (std::size_t index = text.size(); index-- > 0;) {
    depth += text[index] == ')' || text[index] == '>' ? 1 : 0;
    depth -= text[index] == '(' || text[index] == '<' ? 1 : 0;
    if (depth == 0 && text[index] == wanted) {
      return index;
    }
  }
  return std::string_view::npos;
}

/// What a unit's text says of the functions that it defines, by their plain names.
struct Outline {
  /// The namespace of each kernel, which the symbol of an extern "C" one does not say.
  std::map<std::string, std::string> scopes;
  std::map<std::string, int> definitions;

  void read(Tokens declaration, const std::string& scope) {
    const bool is_kernel = find_token(declaration, "__global__") != nullptr;
    for (const Token& name : declaration.first(declaration.size() - 1)) {
      if ((&name)[1].text == "(") {
        definitions[name.text] += declaration.back().text == "{" ? 1 : 0;
        if (is_kernel) {
          scopes[name.text] = scope;
        }
      }
    }
  }
};

/// An expression for the address of a kernel. Going through the source's own names, rather than the
/// symbol, reveals the parameters' types and reaches static kernels too.
std::string address_of_kernel(const std::string& symbol, Outline& outline) {
  const std::string signature = spoken_signature(symbol);
  const std::size_t parameters = find_last_outside_brackets(signature, '(');
  if (parameters == std::string_view::npos) {
    return "&::" + outline.scopes[signature] + signature;
  }
  // A template's signature may start with its return type.
  std::string name = signature.substr(0, parameters);
  name.erase(0, find_last_outside_brackets(name, ' ') + 1);
  // A function among its arguments is spelled with its parameters, as in `&(add(int, int))`.
  static const RE2 function(R"(&\((?:[\w ]+ )?([\w:]+(?:<[^()]*>)?)\([^()]*\)\))", RE2::Latin1);
  RE2::GlobalReplace(&name, function, R"(&\1)");
  // A library's type may have a name that the shim lacks, so only an overload needs it spelled.
  const std::string plain = name.substr(0, name.find('<'));
  if (signature.find("::", parameters) != std::string::npos &&
      outline.definitions[plain.substr(plain.rfind(':') + 1)] == 1) {
    return "&::" + name;
  }
  return fmt::format("static_cast<void (*){}>(&::{})", signature.substr(parameters), name);
}

std::string exported(const std::string& symbol, std::string_view type, const std::string& value) {
  return fmt::format(R"(
# 1 "<launcher>"
extern "C" __attribute__((visibility("default"), externally_visible))
kerndiff::runtime::{} {}() {{
  return {};
}}
)",
                     type, export_name(symbol), value);
}

std::string definitions_of(const Exports& exports, Outline outline) {
  std::string text;
  for (const std::string& symbol : exports.kernels) {
    text += exported(symbol, "Kernel",
                     fmt::format("kerndiff::shim::Launcher<decltype(kerndiff::shim::plain_pointer({"
                                 "0})), {0}>::describe()",
                                 address_of_kernel(symbol, outline)));
  }
  for (const std::string& symbol : exports.variables) {
    text += exported(symbol, "Variable",
                     fmt::format("kerndiff::shim::describe_variable(::{})", spoken_name(symbol)));
  }
  return text;
}

}  // namespace

std::string rewrite_for_host(std::string_view preprocessed, const Exports& exports,
                             SharedStorage storage) {
  std::vector<Token> tokens = tokenize(preprocessed);
  std::vector<std::string> scopes;
  Outline outline;
  auto start = tokens.begin();
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    const char last = token->text[0];
    if (last != ';' && last != '{' && last != '}') {
      continue;
    }
    const Tokens declaration(std::exchange(start, token + 1), token + 1);
    outline.read(declaration, join(scopes, ""));
    if (Token* keyword = find_token(declaration, "__shared__")) {
      rewrite_shared(declaration, *keyword, storage);
    }
    if (Token* keyword = find_token(declaration, "__global__")) {
      keyword->text.clear();
    }
    if (last == '{') {
      scopes.push_back(scope_opened_by(declaration));
    } else if (last == '}' && !scopes.empty()) {
      scopes.pop_back();
    }
  }

  std::string text;
  for (const Token& token : tokens) {
    text.append(token.gap).append(token.text);
  }
  return text + definitions_of(exports, std::move(outline));
}

}  // namespace kerndiff
