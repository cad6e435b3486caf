#pragma once

#include <map>
#include <span>
#include <type_traits>
#include <vector>

namespace kerndiff {

/// The items that have the same key, in the order of the first of each.
template <class Item, class KeyOf>
std::vector<std::vector<const Item*>> grouped(std::span<const Item> items, const KeyOf& key_of) {
  std::map<std::invoke_result_t<KeyOf, Item>, std::size_t> positions;
  std::vector<std::vector<const Item*>> groups;
  for (const Item& item : items) {
    const auto [found, is_new] = positions.try_emplace(key_of(item), groups.size());
    (is_new ? groups.emplace_back() : groups[found->second]).push_back(&item);
  }
  return groups;
}

}  // namespace kerndiff
