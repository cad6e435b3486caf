#include "harness/jit/ptx_link.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <map>
#include <set>
#include <utility>

#include "harness/jit/ptx_items.hpp"

namespace kerndiff {
namespace {

using Kind = PtxItem::Kind;
using Linkage = PtxItem::Linkage;
using Items = std::vector<PtxItem>;
using Names = std::set<std::string, std::less<>>;

void rename_symbols(Items& items, const Names& names, std::string_view suffix) {
  for (PtxItem& item : items) {
    if (item.kind == Kind::directive) {
      continue;
    }
    std::string text;
    const char* copied = item.text.data();
    for_each_symbol(item.text, [&](std::string_view symbol) {
      if (names.contains(symbol)) {
        text.append(copied, symbol.data() + symbol.size()).append(suffix);
        copied = symbol.data() + symbol.size();
      }
    });
    item.text = text + copied;
    item.name += names.contains(item.name) ? suffix : "";
  }
}

void separate_private_names(std::vector<Items>& modules) {
  std::map<std::string, std::set<std::size_t>> users;
  for (std::size_t index = 0; index < modules.size(); ++index) {
    for (const PtxItem& item : modules[index]) {
      users[item.name].insert(index);
    }
  }
  for (std::size_t index = 0; index < modules.size(); ++index) {
    Names clashing;
    for (const PtxItem& item : modules[index]) {
      if (item.is_definition && item.linkage == Linkage::internal && item.kind != Kind::kernel &&
          users[item.name].size() > 1) {
        clashing.insert(item.name);
      }
    }
    rename_symbols(modules[index], clashing, fmt::format("$module{}", index));
  }
}

/// Each module counts its files from 1. The rest of a `.loc` points into the debug sections.
void renumber_files(std::vector<Items>& modules) {
  static const RE2 use(R"((?s)(.*?\.(?:loc|file)\s+)(\d+)([ \t]+\d+[ \t]+\d+)?(,[^\n]*)?)",
                       RE2::Latin1);
  unsigned offset = 0;
  for (Items& items : modules) {
    unsigned highest = 0;
    for (PtxItem& item : items) {
      re2::StringPiece rest(item.text);
      std::string text;
      unsigned number = 0;
      for (std::string before, place; RE2::Consume(&rest, use, &before, &number, &place);) {
        text += fmt::format("{}{}{}", before, offset + number, place);
        highest = std::max(highest, number);
      }
      item.text = text.append(rest.data(), rest.size());
    }
    offset += highest;
  }
}

/// The newest version and the latest target that any module has.
std::string header_of(const std::vector<Items>& modules) {
  static const RE2 version_directive(R"(\.version\s+(\d+)\.(\d+))");
  static const RE2 target_directive(R"(^\.target\s+sm_(\d+)([af]?))");
  std::pair<int, int> version;
  std::pair<int, std::string> target;
  for (const Items& items : modules) {
    for (const PtxItem& item : items) {
      if (std::pair<int, int> own;
          RE2::FullMatch(item.text, version_directive, &own.first, &own.second)) {
        version = std::max(version, own);
      }
      if (std::pair<int, std::string> own;
          RE2::PartialMatch(item.text, target_directive, &own.first, &own.second)) {
        target = std::max(target, own);
      }
    }
  }
  return fmt::format(".version {}.{}\n.target sm_{}{}\n.address_size 64\n", version.first,
                     version.second, target.first, target.second);
}

/// Writes each symbol once, and after all that it needs.
class Joiner {
 public:
  /// The problem, if there is one.
  std::string add(const Items& items, const std::string& file) {
    for (const PtxItem& item : items) {
      if (item.name.empty()) {
        const bool is_dropped = item.kind == Kind::directive ? !item.text.starts_with(".file")
                                                             : item.text.starts_with(".section");
        tail_ += is_dropped ? "" : item.text + '\n';
        continue;
      }
      const auto [entry, is_new] = chosen_.try_emplace(item.name, Choice{&item, file});
      Choice& choice = entry->second;
      if (is_new) {
        order_.push_back(&choice);
      } else if (strength(item) == strong && strength(*choice.item) == strong) {
        return fmt::format(
            "multiple definition of '{}' in {}, first defined in {}",
            item.name.starts_with("_Z") ? boost::core::demangle(item.name.c_str()) : item.name,
            file, choice.file);
      } else if (strength(item) > strength(*choice.item)) {
        choice = {&item, file};
      }
    }
    return {};
  }

  std::string write() {
    for (const Choice* choice : order_) {
      const PtxItem& item = *choice->item;
      if (item.kind == Kind::function) {
        const std::size_t head = std::min(item.text.find_first_of("{;"), item.text.find(".pragma"));
        text_ += item.text.substr(0, head) + ";\n";
      }
    }
    for (Choice* choice : order_) {
      write_variable(*choice);
    }
    for (const Choice* choice : order_) {
      if (choice->item->kind != Kind::variable && choice->item->is_definition) {
        text_ += choice->item->text + '\n';
      }
    }
    return text_ + tail_;
  }

 private:
  struct Choice {
    const PtxItem* item;
    std::string file;
    bool is_written = false;
  };

  static constexpr int strong = 2;

  static int strength(const PtxItem& item) {
    return !item.is_definition ? 0 : item.linkage == Linkage::weak ? 1 : strong;
  }

  void write_variable(Choice& choice) {
    if (choice.item->kind != Kind::variable || std::exchange(choice.is_written, true)) {
      return;
    }
    for_each_symbol(choice.item->text, [&](std::string_view symbol) {
      if (const auto found = chosen_.find(symbol); found != chosen_.end()) {
        write_variable(found->second);
      }
    });
    text_ += choice.item->text + '\n';
  }

  std::map<std::string, Choice, std::less<>> chosen_;
  std::vector<Choice*> order_;
  std::string text_;
  std::string tail_;
};

}  // namespace

JoinedPtx join_ptx(std::span<const Module> modules) {
  std::vector<Items> items;
  for (const Module& module : modules) {
    items.push_back(split_ptx(module.bytes));
  }
  separate_private_names(items);
  renumber_files(items);
  Joiner joiner;
  for (std::size_t index = 0; index < modules.size(); ++index) {
    if (std::string problem = joiner.add(items[index], modules[index].name); !problem.empty()) {
      return {.problem = std::move(problem)};
    }
  }
  return {header_of(items) + joiner.write()};
}

}  // namespace kerndiff
