#include "harness/capture/recorder/outline.hpp"

#include <algorithm>
#include <cstdlib>

namespace kerndiff::capture {
namespace {

std::vector<KernelOutline::Parameter> lay_out(std::string_view list) {
  std::vector<KernelOutline::Parameter> parameters;
  std::size_t end = 0;
  const char* previous = list.data();
  for (const ptx::Declaration& declaration : ptx::declarations_in(list)) {
    const char* const name = declaration.name.data();
    const std::string_view before_name(previous, name);
    previous = name;
    // After `.ptr`, an alignment is that of what the parameter points to.
    const std::size_t keyword = before_name.substr(0, before_name.find(".ptr")).find(".align");
    std::size_t alignment = std::max<std::size_t>(declaration.type.bytes(), 1);
    if (keyword != std::string_view::npos) {
      alignment = std::max(alignment, std::strtoul(&before_name[keyword + 6], nullptr, 0));
    }
    const std::size_t offset = (end + alignment - 1) / alignment * alignment;
    parameters.push_back({offset, declaration.bytes()});
    end = offset + declaration.bytes();
  }
  return parameters;
}

bool calls_through_pointer(const ptx::Item& item) {
  return item.text.find(".callprototype") != std::string_view::npos;
}

}  // namespace

ModuleOutline::ModuleOutline(std::string_view ptx) {
  for (const ptx::Item& item : ptx::items_of(ptx)) {
    if (!item.is_definition) {
      continue;
    }
    if (item.kind != ptx::Item::Kind::variable) {
      definitions_.emplace(item.name, item);
      continue;
    }
    for (const ptx::Declaration& variable : ptx::declarations_in(item.head.text)) {
      if (variable.space == ptx::Space::global || variable.space == ptx::Space::constant) {
        definitions_.emplace(variable.name, item);
        variables_.emplace(variable.name);
      }
    }
  }
}

std::optional<KernelOutline> ModuleOutline::kernel(std::string_view symbol) const {
  const auto found = definitions_.find(symbol);
  if (found == definitions_.end() || found->second.kind != ptx::Item::Kind::kernel) {
    return std::nullopt;
  }
  return KernelOutline{lay_out(found->second.parameters), variables_reached_from(found->second)};
}

std::set<std::string> ModuleOutline::variables_reached_from(const ptx::Item& kernel) const {
  std::set<std::string_view> reached{kernel.name};
  std::set<std::string> variables;
  for (std::vector<const ptx::Item*> pending{&kernel}; !pending.empty();) {
    const ptx::Item& item = *pending.back();
    pending.pop_back();
    if (calls_through_pointer(item)) {
      return variables_;
    }
    for (const std::string_view symbol : ptx::symbols_in(item.text)) {
      const auto found = definitions_.find(symbol);
      if (found == definitions_.end() || !reached.insert(symbol).second) {
        continue;
      }
      pending.push_back(&found->second);
      if (found->second.kind == ptx::Item::Kind::variable) {
        variables.emplace(symbol);
      }
    }
  }
  return variables;
}

}  // namespace kerndiff::capture
