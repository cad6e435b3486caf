#include "reference/host/device_code.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_set>
#include <vector>

#include "reference/host/declarations.hpp"
#include "reference/host/sorted_tokens.hpp"

namespace kerndiff {
namespace {

constexpr std::string_view constant_prefix = "constexpr ";

/// The library stays consistent in itself, but device code can no longer name its version of a
/// function that a device has its own of.
void make_way_for_shim(SortedTokens& tokens) {
  std::unordered_set<std::string> taken{"clock"};
  for (const Declaration& declaration : split_declarations(tokens.from(Author::shim))) {
    if (declaration.scope.empty() && declaration.is_function && !declaration.body.empty()) {
      taken.insert(declaration.names.begin(), declaration.names.end());
    }
  }
  // C has none of these, and those of C++ differ from CUDA's.
  for (const char* name : {"min", "max", "operator"}) {
    taken.erase(name);
  }
  for (const Author library : {Author::basic_library, Author::cpp_library}) {
    Token* storage = nullptr;
    for (Token& token : tokens.from(library)) {
      if (taken.contains(token.text)) {
        token.text.insert(0, "kerndiff_host_");
      } else if (token.text == "static") {
        storage = &token;
      } else if (token.text == "__ioinit" && storage != nullptr) {
        // This object of <iostream> would be constructed when the build is loaded.
        storage->text = "extern";
      }
    }
  }
}

void blank(Tokens tokens) {
  for (Token& token : tokens) {
    token.text.clear();
  }
}

bool is_marked_for_device(const Declaration& declaration) {
  constexpr auto marks = std::to_array<std::string_view>(
      {"__device__", "__global__", "__constant__", "__shared__", "__managed__"});
  return std::ranges::any_of(marks, [&](std::string_view mark) { return declaration.says(mark); });
}

bool serves_device(const Declaration& declaration) {
  return is_marked_for_device(declaration) || declaration.says("constexpr") ||
         declaration.says("consteval");
}

/// Device code may read a host's constant. As a constexpr, its initialiser cannot run at loading.
void require_constant(const Declaration& declaration) {
  declaration.tokens[declaration.start].text.insert(0, constant_prefix);
}

void remove_body(const Declaration& function) {
  blank(function.body);
  if (!function.body.empty()) {
    function.body.front().text = ";";
  }
}

void remove_host_members(const Declaration& type) {
  if (type.body.size() < 2 || type.says("enum")) {
    return;
  }
  for (const Declaration& member : split_declarations(type.body.subspan(1, type.body.size() - 2))) {
    if (member.is_type) {
      remove_host_members(member);
    } else if (serves_device(member)) {
      continue;
    } else if (member.is_function && !member.body.empty()) {
      remove_body(member);
    } else if (member.says("static") && member.says("inline")) {
      member.is_const ? require_constant(member) : blank(member.tokens);
    }
  }
}

/// Removes the `timer` of `struct Timer { ... } timer;`.
void remove_host_objects(const Declaration& type) {
  if (type.body.empty() || type.says("typedef") || serves_device(type)) {
    return;
  }
  if (type.is_const && type.has_initializer) {
    require_constant(type);
    return;
  }
  Tokens rest(&type.body.back() + 1, &type.tokens.back() + 1);
  while (rest.size() > 1 && rest[0].text == "__attribute__") {
    rest = rest.subspan(closing_bracket(rest, 1) + 1);
  }
  blank(rest.first(rest.empty() ? 0 : rest.size() - 1));
}

/// Stands for a name within `sizeof` or `decltype`, where device code may name a host function.
std::string unevaluated(const std::string& name) {
  return "?" + name;
}

/// Takes the host's part out of a declaration, and returns the names whose use needs the rest. An
/// empty name means that it is always needed.
std::vector<std::string> reduce_to_device_part(const Declaration& declaration) {
  const bool has_body = !declaration.body.empty();
  if (declaration.says("using") && declaration.says("namespace")) {
    return {""};
  }
  if (declaration.is_type) {
    remove_host_members(declaration);
    remove_host_objects(declaration);
  } else if (!serves_device(declaration)) {
    if (declaration.is_const && !has_body &&
        (declaration.has_initializer || declaration.is_function)) {
      require_constant(declaration);
    } else if (declaration.is_function && declaration.qualifier.empty() &&
               !declaration.names.empty() && (has_body || declaration.start > 0)) {
      remove_body(declaration);
      return {unevaluated(declaration.names.front())};
    } else {
      return {};
    }
  }
  std::vector<std::string> names = declaration.names;
  if (!declaration.qualifier.empty()) {
    names.push_back(declaration.qualifier);
  }
  if (declaration.scope == "std") {
    names.emplace_back();
  }
  return names;
}

void add_names_used(Tokens tokens, std::vector<std::string>& names) {
  std::size_t unevaluated_end = 0;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const std::string& text = tokens[index].text;
    if (!is_identifier(tokens[index]) || (index > 0 && tokens[index - 1].text == ".")) {
      continue;
    }
    names.push_back(text.substr(text.starts_with(constant_prefix) ? constant_prefix.size() : 0));
    if (index < unevaluated_end) {
      names.push_back(unevaluated(text));
    } else if (text == "sizeof" || text == "decltype") {
      unevaluated_end = closing_bracket(tokens, index + 1);
    }
  }
}

/// A name keeps all its declarations in all namespaces and files, so no overload or specialisation
/// is lost.
void keep_what_is_reached(const std::vector<Declaration>& declarations,
                          const std::optional<std::string>& wanted) {
  // The language and the library use these without the source naming them.
  std::vector<std::string> pending{"", "operator", "begin", "end", "get", "swap", "std"};
  const std::string roots = wanted.value_or("");
  std::vector<Token> root_tokens = tokenize(roots);
  add_names_used(root_tokens, pending);

  std::set<const Declaration*> unreached;
  std::map<std::string, std::vector<const Declaration*>> by_name;
  for (const Declaration& declaration : declarations) {
    unreached.insert(&declaration);
    for (const std::string& name : reduce_to_device_part(declaration)) {
      by_name[!wanted && is_marked_for_device(declaration) ? "" : name].push_back(&declaration);
    }
  }
  while (!pending.empty()) {
    const auto named = by_name.extract(pending.back());
    pending.pop_back();
    if (named.empty()) {
      continue;
    }
    for (const Declaration* declaration : named.mapped()) {
      if (unreached.erase(declaration) > 0) {
        add_names_used(declaration->tokens, pending);
      }
    }
  }
  for (const Declaration* declaration : unreached) {
    blank(declaration->tokens);
  }
}

void remove_marks(Tokens tokens) {
  constexpr auto marks = std::to_array<std::string_view>(
      {"__device__", "__constant__", "__managed__", "__noinline__"});
  for (Token& token : tokens) {
    if (token.text.starts_with("__") && std::ranges::count(marks, token.text) > 0) {
      token.text.clear();
    }
  }
}

}  // namespace

DeviceCode device_code_of(std::span<const std::string> preprocessed, const Path& shim_folder,
                          const std::optional<std::string>& wanted) {
  std::vector<SortedTokens> files;
  files.reserve(preprocessed.size());
  std::vector<Declaration> declarations;
  for (const std::string& text : preprocessed) {
    SortedTokens& tokens = files.emplace_back(text, shim_folder);
    make_way_for_shim(tokens);
    std::ranges::move(split_declarations(tokens.from(Author::user)),
                      std::back_inserter(declarations));
  }
  keep_what_is_reached(declarations, wanted);
  const auto says = [&](std::string_view word) {
    return std::ranges::any_of(files, [&](SortedTokens& tokens) {
      return find_token(tokens.from(Author::user), word) != nullptr;
    });
  };
  DeviceCode code{.says_volatile = says("volatile")};
  code.versions.resize(says("std") ? 2 : 1);
  for (SortedTokens& tokens : files) {
    for (const Author author : {Author::user, Author::basic_library, Author::cpp_library}) {
      remove_marks(tokens.from(author));
    }
    for (std::size_t version = 0; version < code.versions.size(); ++version) {
      code.versions[version].push_back(tokens.text(version > 0));
    }
  }
  return code;
}

}  // namespace kerndiff
