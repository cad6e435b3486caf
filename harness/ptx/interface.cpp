#include "harness/ptx/interface.hpp"

#include <re2/re2.h>

#include <map>
#include <set>

#include "harness/ptx/items.hpp"

namespace kerndiff {
namespace {

using ptx::Item;

/// The system calls of PTX, and the device runtime, of which a driver may have a part.
bool driver_may_define(std::string_view name) {
  static const RE2 names(
      "vf?printf|malloc|free|__assertfail|__profile|(__)?cuda[A-Z].*|__cuda_.*|cnp[A-Z].*");
  return RE2::FullMatch(name, names);
}

std::string first_operand(std::string_view text, std::string_view directive,
                          std::string_view prefix) {
  for (const ptx::Statement& statement : ptx::StatementReader(text)) {
    if (!statement.is(directive)) {
      continue;
    }
    for (const std::string_view operand : statement.operands()) {
      if (operand.starts_with(prefix)) {
        return std::string(operand);
      }
    }
  }
  return "";
}

/// The extents that follow a directive, such as ".maxntid", in a kernel's head.
std::optional<Kernel::Extents> shape_in(const Item& kernel, std::string_view directive) {
  for (ptx::Lexer lexer(kernel.head.text); !lexer.is_done();) {
    if (lexer.take().text == directive) {
      Kernel::Extents shape{1, 1, 1};
      for (std::size_t axis = 0; axis < shape.size() && (axis == 0 || lexer.accept(",")); ++axis) {
        shape[axis] =
            static_cast<std::uint32_t>(std::clamp<std::uint64_t>(lexer.take().integer(), 1, 9999));
      }
      return shape;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Kernel> kernels_in(std::string_view text) {
  std::vector<Kernel> kernels;
  std::set<std::string_view> symbols;  // A kernel may be declared before it is defined.
  for (const Item& item : ptx::items_of(text)) {
    if (item.kind != Item::Kind::kernel || !symbols.insert(item.name).second) {
      continue;
    }
    Kernel& kernel = kernels.emplace_back(Kernel{std::string(item.name),
                                                 {},
                                                 shape_in(item, ".reqntid"),
                                                 shape_in(item, ".maxntid"),
                                                 shape_in(item, ".reqnctapercluster")});
    for (const ptx::Declaration& parameter : ptx::declarations_in(item.parameters)) {
      kernel.parameters.push_back({std::string(parameter.type.name), parameter.bytes(),
                                   parameter.is_pointer, std::string(parameter.name)});
    }
  }
  return kernels;
}

std::vector<ModuleVariable> variables_in(std::string_view text) {
  std::vector<ModuleVariable> variables;
  for (const Item& item : ptx::items_of(text)) {
    for (const ptx::Declaration& variable : ptx::declarations_in(item.head.text)) {
      if (item.is_definition &&
          (variable.space == ptx::Space::global || variable.space == ptx::Space::constant)) {
        variables.push_back({std::string(variable.name), variable.space, variable.bytes()});
      }
    }
  }
  return variables;
}

std::vector<std::string> unresolved_functions(std::string_view text) {
  if (!ptx::has_word(text, ".extern")) {
    return {};
  }
  const std::vector<Item> items = ptx::items_of(text);
  std::map<std::string_view, const Item*> unvisited;
  std::vector<const Item*> reached;
  for (const Item& item : items) {
    if (item.kind == Item::Kind::kernel) {
      reached.push_back(&item);
    } else if (!item.name.empty() && (item.is_definition || !unvisited.contains(item.name))) {
      unvisited[item.name] = &item;
    }
  }
  std::vector<std::string> names;
  for (std::size_t index = 0; index < reached.size(); ++index) {
    const Item& item = *reached[index];
    if (item.kind == Item::Kind::function && item.linkage == Item::Linkage::external &&
        !driver_may_define(item.name)) {
      names.emplace_back(item.name);
    }
    for (const std::string_view symbol : ptx::symbols_in(item.text)) {
      if (const auto found = unvisited.extract(symbol)) {
        reached.push_back(found.mapped());
      }
    }
  }
  return names;
}

std::string target_of(std::string_view text) {
  return first_operand(text, ".target", "sm_");
}

std::string ptx_version_of(std::string_view text) {
  return first_operand(text, ".version", "");
}

}  // namespace kerndiff
