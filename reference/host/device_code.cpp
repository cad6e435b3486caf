#include "reference/host/device_code.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include "reference/host/declarations.hpp"

namespace kerndiff {
namespace {

constexpr std::string_view constant_prefix = "constexpr ";

enum class Author { user, shim, standard_library };

/// Other libraries in the system's folders count as the user's, since their host code must not run.
bool is_of_standard_library(const std::string& file) {
  static const RE2 pattern(
      R"(/(c\+\+|gcc|clang|sys|bits|linux|asm)/|/include(/[\w-]+-linux-\w+)?/()"
      R"(alloca|assert|ctype|endian|errno|fcntl|features|fenv|inttypes|libintl|limits|locale|)"
      R"(malloc|math|memory|pthread|sched|semaphore|setjmp|signal|stdint|stdio|stdlib|string|)"
      R"(strings|syscall|time|uchar|unistd|wchar|wctype)\.h$)",
      RE2::Latin1);
  return RE2::PartialMatch(file, pattern);
}

/// A file's tokens, sorted by who wrote them.
class SortedTokens {
 public:
  SortedTokens(std::string_view preprocessed, const Path& shim_folder) {
    for (Token& token : tokenize(preprocessed)) {
      follow_includes(token.gap, shim_folder.native());
      order_.push_back(open_files_.back());
      parts_[open_files_.back()].push_back(std::move(token));
    }
  }

  Tokens from(Author author) { return parts_[author]; }

  std::string text() const {
    static const RE2 loop_pragma(
        R"(#\s*pragma\s+(unroll|nounroll|omp|GCC\s+(unroll|ivdep)|clang\s+loop)\b.*)", RE2::Latin1);
    std::map<Author, std::size_t> written;
    std::string text;
    for (const Author author : order_) {
      const Token& token = parts_.at(author)[written[author]++];
      std::string gap(token.gap);
      if (token.text.empty()) {
        RE2::GlobalReplace(&gap, loop_pragma, "");
      }
      text.append(gap).append(token.text);
    }
    return text;
  }

 private:
  /// A line marker has the flag 1 on entering a file, 2 on returning, and 3 in a system folder.
  void follow_includes(std::string_view gap, const std::string& shim_folder) {
    static const RE2 marker(R"re((?m)^# \d+ "(.*)" ([12])( 3)?)re", RE2::Latin1);
    re2::StringPiece rest(gap.data(), gap.size());
    std::string file;
    std::string flag;
    std::string system;
    while (gap.size() > 1 && RE2::FindAndConsume(&rest, marker, &file, &flag, &system)) {
      if (flag == "2") {
        open_files_.resize(std::max<std::size_t>(open_files_.size() - 1, 1));
      } else if (file.starts_with(shim_folder)) {
        open_files_.push_back(Author::shim);
      } else {
        const bool is_standard =
            !system.empty() && (open_files_.back() != Author::user || is_of_standard_library(file));
        open_files_.push_back(is_standard ? Author::standard_library : Author::user);
      }
    }
  }

  std::map<Author, std::vector<Token>> parts_;
  std::vector<Author> order_;
  std::vector<Author> open_files_{Author::user};
};

/// The library stays consistent in itself, but device code can no longer name its version of a
/// function that a device has its own of.
void make_way_for_shim(Tokens library, Tokens shim) {
  std::set<std::string> taken{"clock"};
  for (const Declaration& declaration : split_declarations(shim)) {
    if (declaration.scope.empty() && declaration.is_function && !declaration.body.empty()) {
      taken.insert(declaration.names.begin(), declaration.names.end());
    }
  }
  // C has none of these, and those of C++ differ from CUDA's.
  for (const char* name : {"min", "max", "operator"}) {
    taken.erase(name);
  }
  Token* storage = nullptr;
  for (Token& token : library) {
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

/// A name keeps all its declarations in all namespaces, so no overload or specialisation is lost.
void keep_what_is_reached(Tokens tokens, const std::optional<std::string>& wanted) {
  // The language and the library use these without the source naming them.
  std::vector<std::string> pending{"", "operator", "begin", "end", "get", "swap", "std"};
  const std::string roots = wanted.value_or("");
  std::vector<Token> root_tokens = tokenize(roots);
  add_names_used(root_tokens, pending);

  const std::vector<Declaration> declarations = split_declarations(tokens);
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

}  // namespace

std::string device_code_of(std::string_view preprocessed, const Path& shim_folder,
                           const std::optional<std::string>& wanted) {
  SortedTokens tokens(preprocessed, shim_folder);
  make_way_for_shim(tokens.from(Author::standard_library), tokens.from(Author::shim));
  keep_what_is_reached(tokens.from(Author::user), wanted);
  for (const Author author : {Author::user, Author::standard_library}) {
    for (Token& token : tokens.from(author)) {
      for (const char* mark : {"__device__", "__constant__", "__managed__", "__noinline__"}) {
        if (token.text == mark) {
          token.text.clear();
        }
      }
    }
  }
  return tokens.text();
}

}  // namespace kerndiff
