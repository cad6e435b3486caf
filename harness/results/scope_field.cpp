#include "harness/results/scope_field.hpp"

#include <fmt/format.h>

#include "harness/results/record_io.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// Calls `visit(key, list)` for each part of a scope.
template <class AnyScope, class Visit>
void for_each_part(AnyScope& scope, Visit visit) {
  visit("cases", scope.cases);
  visit("toolkits", scope.toolkits);
  visit("drivers", scope.drivers);
  visit("driver_versions", scope.driver_versions);
  visit("driver_releases", scope.driver_releases);
  visit("devices", scope.devices);
  visit("archs", scope.archs);
  visit("routes", scope.routes);
  visit("option_sets", scope.option_sets);
  visit("depths", scope.depths);
}

template <class Item>
Item read_item(const JsonField& field) {
  if constexpr (std::is_enum_v<Item>) {
    return field.named<Item>();
  } else if constexpr (std::is_same_v<Item, ReleaseRange>) {
    const std::optional<ReleaseRange> range = ReleaseRange::parse(field.text());
    if (!range) {
      field.fail(fmt::format("'{}' is not a release such as 12.9, or a range such as 12.0..13.4",
                             shortened(field.text(), 40)));
    }
    return *range;
  } else {
    return field.text();
  }
}

template <class Item>
std::string spell_item(const Item& item) {
  if constexpr (std::is_enum_v<Item>) {
    return records::one_line(name_of(item));
  } else if constexpr (std::is_same_v<Item, ReleaseRange>) {
    return records::one_line(item.text());
  } else {
    return records::one_line(item);
  }
}

}  // namespace

std::vector<JsonField> one_or_more(const JsonField& field) {
  std::vector<JsonField> items = field.is_list() ? field.items() : std::vector{field};
  if (items.empty()) {
    field.fail("the list is empty; leave the key out instead");
  }
  return items;
}

Scope read_scope(const JsonField& object, std::initializer_list<std::string_view> own_keys) {
  Scope scope;
  std::vector<std::string_view> keys(own_keys);
  for_each_part(scope, [&]<class Item>(const char* key, std::vector<Item>& list) {
    keys.emplace_back(key);
    if (const std::optional<JsonField> field = object.find(key)) {
      std::ranges::transform(one_or_more(*field), std::back_inserter(list), read_item<Item>);
    }
  });
  for (const std::string& key : object.keys()) {
    if (std::ranges::count(keys, key) == 0) {
      object.at(key).fail(fmt::format("unknown key; the keys here are {}", fmt::join(keys, ", ")));
    }
  }
  return scope;
}

std::string read_reason(const JsonField& object) {
  const JsonField field = object.at("reason");
  if (trim(field.text()).empty()) {
    field.fail("must say why");
  }
  return field.text();
}

std::string spell_scope(const Scope& scope) {
  std::vector<std::string> members;
  for_each_part(scope, [&]<class Item>(const char* key, const std::vector<Item>& list) {
    std::vector<std::string> items;
    std::ranges::transform(list, std::back_inserter(items), spell_item<Item>);
    if (!items.empty()) {
      members.push_back(fmt::format("\"{}\": {}", key,
                                    items.size() == 1 ? items[0] : "[" + join(items, ", ") + "]"));
    }
  });
  return join(members, ", ");
}

}  // namespace kerndiff
