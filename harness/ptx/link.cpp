#include "harness/ptx/link.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <map>
#include <set>
#include <utility>

#include "harness/ptx/interface.hpp"
#include "harness/ptx/items.hpp"

namespace kerndiff {
namespace {

using ptx::Item;

std::string with_suffixes(std::string_view text, const std::set<std::string_view>& names,
                          std::string_view suffix) {
  std::string renamed;
  std::string_view rest = text;
  for (const std::string_view symbol : ptx::symbols_in(text)) {
    if (names.contains(symbol)) {
      renamed.append(rest.begin(), symbol.end()).append(suffix);
      rest = {symbol.end(), text.end()};
    }
  }
  return renamed.append(rest);
}

/// The text of each module, with new names for the private symbols that another module has too.
std::vector<std::string> separate_private_names(std::span<const NamedPtx> modules) {
  std::vector<std::vector<Item>> items;
  std::map<std::string_view, std::set<const NamedPtx*>> users;
  for (const NamedPtx& module : modules) {
    for (const Item& item : items.emplace_back(ptx::items_of(module.text))) {
      users[item.name].insert(&module);
    }
  }
  std::vector<std::string> texts;
  for (std::size_t index = 0; index < modules.size(); ++index) {
    std::set<std::string_view> clashing;
    for (const Item& item : items[index]) {
      if (item.is_definition && item.linkage == Item::Linkage::internal &&
          item.kind != Item::Kind::kernel && users[item.name].size() > 1) {
        clashing.insert(item.name);
      }
    }
    texts.push_back(with_suffixes(modules[index].text, clashing, fmt::format("$module{}", index)));
  }
  return texts;
}

/// Each module counts its files from 1. What follows a comma points into the debug sections.
void renumber_files(std::vector<std::string>& texts) {
  std::uint64_t highest = 0;
  for (std::string& text : texts) {
    const auto renumber = [&, offset = highest](const ptx::Statement& statement) {
      std::optional<std::string> renumbered;
      if (statement.is(".loc|.file") && !statement.operand_text.empty()) {
        const std::string_view place = statement.operands().front();
        const ptx::Token file = ptx::Lexer(place).peek();
        highest = std::max(highest, offset + file.integer());
        renumbered = fmt::format("{}\t{}{}", statement.mnemonic, offset + file.integer(),
                                 place.substr(file.text.size()));
      }
      return renumbered;
    };
    text = ptx::rewrite_statements(text, renumber);
  }
}

/// The newest version and the latest target that any module has.
std::string header_of(std::span<const NamedPtx> modules) {
  // Of "sm_90", "sm_90a" and "sm_100", each is later than the one before.
  const auto rank = [](const std::string& word) {
    return std::pair{word.find_last_of("0123456789") + 1, word};
  };
  std::string version;
  std::string target;
  for (const NamedPtx& module : modules) {
    version = std::ranges::max(version, ptx_version_of(module.text), {}, rank);
    target = std::ranges::max(target, target_of(module.text), {}, rank);
  }
  return fmt::format(".version {}\n.target {}\n.address_size 64\n", version, target);
}

/// A function's head, without the pragmas that only a definition may have.
std::string prototype_of(const Item& function) {
  ptx::Lexer lexer(function.text);
  while (!lexer.is_done() && !lexer.at("{") && !lexer.at(";") && !lexer.at(".pragma")) {
    lexer.advance();
  }
  return std::string(function.text.begin(), lexer.peek().text.begin()) + ";\n";
}

/// Writes each symbol once, and after all that it needs.
class Joiner {
 public:
  /// Returns the problem, if there is one. The text and the file's name must outlive the joiner.
  std::string add(std::string_view text, std::string_view file) {
    for (const Item& item : ptx::items_of(text)) {
      if (item.kind == Item::Kind::other) {
        if (!item.head.is(".version|.target|.address_size|.pragma|.section")) {
          tail_.append(item.text) += '\n';
        }
        continue;
      }
      const auto [entry, is_new] = chosen_.try_emplace(item.name, Choice{item, file});
      Choice& choice = entry->second;
      if (item.kind == Item::Kind::kernel && !item.is_definition) {
        declared_kernels_.insert(item.name);
      }
      if (is_new) {
        order_.push_back(&choice);
      } else if (strength(item) == strong && strength(choice.item) == strong) {
        const std::string name(item.name);
        return fmt::format("multiple definition of '{}' in {}, first defined in {}",
                           name.starts_with("_Z") ? boost::core::demangle(name.c_str()) : name,
                           file, choice.file);
      } else if (strength(item) > strength(choice.item)) {
        choice = {item, file};
      }
    }
    return {};
  }

  std::string write() {
    for (const Choice* choice : order_) {
      const Item& item = choice->item;
      if (item.kind == Item::Kind::function || declared_kernels_.contains(item.name)) {
        text_ += prototype_of(item);
      }
    }
    for (Choice* choice : order_) {
      write_variable(*choice);
    }
    for (const Choice* choice : order_) {
      if (choice->item.kind != Item::Kind::variable && choice->item.is_definition) {
        text_.append(choice->item.text) += '\n';
      }
    }
    return text_ + tail_;
  }

 private:
  struct Choice {
    Item item;
    std::string_view file;
    bool is_written = false;
  };

  static constexpr int strong = 2;

  static int strength(const Item& item) {
    return !item.is_definition ? 0 : item.linkage == Item::Linkage::weak ? 1 : strong;
  }

  void write_variable(Choice& choice) {
    if (choice.item.kind != Item::Kind::variable || std::exchange(choice.is_written, true)) {
      return;
    }
    for (const std::string_view symbol : ptx::symbols_in(choice.item.text)) {
      if (const auto found = chosen_.find(symbol); found != chosen_.end()) {
        write_variable(found->second);
      }
    }
    text_.append(choice.item.text) += '\n';
  }

  std::map<std::string_view, Choice> chosen_;
  std::vector<Choice*> order_;
  /// Other code may take their addresses, to launch them.
  std::set<std::string_view> declared_kernels_;
  std::string text_;
  std::string tail_;
};

}  // namespace

JoinedPtx join_ptx(std::span<const NamedPtx> modules) {
  std::vector<std::string> texts = separate_private_names(modules);
  renumber_files(texts);
  Joiner joiner;
  for (std::size_t index = 0; index < modules.size(); ++index) {
    if (std::string problem = joiner.add(texts[index], modules[index].file); !problem.empty()) {
      return {.problem = std::move(problem)};
    }
  }
  return {header_of(modules) + joiner.write()};
}

}  // namespace kerndiff
