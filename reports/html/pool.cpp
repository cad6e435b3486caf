#include "reports/html/pool.hpp"

#include "harness/support/text.hpp"
#include "reports/plain_text.hpp"

namespace kerndiff {
namespace {

void make_plain(PageValue& value) {
  if (value.is_string()) {
    auto& text = value.get_ref<std::string&>();
    text = plain_text(text);
  } else if (value.is_structured()) {
    for (PageValue& part : value) {
      make_plain(part);
    }
  }
}

}  // namespace

std::string to_page_text(PageValue value) {
  make_plain(value);
  return replaced(value.dump(), "<", "\\u003c");
}

std::size_t Pool::add(PageValue value) {
  const std::string text = to_page_text(std::move(value));
  const auto [found, is_new] = positions_.try_emplace(digest(text), positions_.size());
  if (is_new) {
    text_.append(text_.empty() ? "" : ",\n").append(text);
  }
  return found->second;
}

}  // namespace kerndiff
