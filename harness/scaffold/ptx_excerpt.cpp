#include "harness/scaffold/ptx_excerpt.hpp"

#include <array>
#include <map>
#include <vector>

#include "harness/ptx/items.hpp"
#include "harness/ptx/link.hpp"

namespace kerndiff {

std::string excerpt_for(std::string_view ptx, std::string_view kernel) {
  const std::vector<ptx::Item> items = ptx::items_of(ptx);
  std::map<std::string_view, std::vector<const ptx::Item*>> unreached;
  std::vector<const ptx::Item*> pending;
  for (const ptx::Item& item : items) {
    if (item.kind == ptx::Item::Kind::variable || item.name == kernel) {
      pending.push_back(&item);
    } else if (item.kind != ptx::Item::Kind::other) {
      unreached[item.name].push_back(&item);
    }
  }
  while (!pending.empty()) {
    const std::string_view text = pending.back()->text;
    pending.pop_back();
    for (const std::string_view symbol : ptx::symbols_in(text)) {
      if (const auto named = unreached.extract(symbol)) {
        pending.insert(pending.end(), named.mapped().begin(), named.mapped().end());
      }
    }
  }
  std::string kept;
  for (const ptx::Item& item : items) {
    if (!unreached.contains(item.name)) {
      kept.append(item.text).append("\n");
    }
  }
  const JoinedPtx lean = join_ptx(std::array{NamedPtx{"", kept}});
  return lean.problem.empty() ? lean.ptx : kept;
}

}  // namespace kerndiff
