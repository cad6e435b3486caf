#include "harness/model/assertions.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t assertion_limit = 256;

std::string tamed(re2::StringPiece text) {
  constexpr std::size_t limit = 300;
  return shortened(without_controls(shortened({text.data(), text.size()}, limit)), limit);
}

}  // namespace

void Assertions::read(std::string_view line, std::uint64_t count) {
  static const RE2 pattern(R"((.*?):(\d+): (.*?): block: \[(\d+),(\d+),(\d+)\], )"
                           R"(thread: \[(\d+),(\d+),(\d+)\] Assertion `(.*)` failed\.)",
                           RE2::Latin1);
  re2::StringPiece path;
  re2::StringPiece function;
  re2::StringPiece expression;
  FailedAssertion one;
  auto& [block_z, block_y, block_x, z, y, x] = one.first_thread;
  if (!RE2::FullMatch({line.data(), line.size()}, pattern, &path, &one.line, &function, &block_x,
                      &block_y, &block_z, &x, &y, &z, &expression)) {
    return;
  }
  threads += count;
  one.file = tamed(std::string(split({path.data(), path.size()}, '/').back()));
  one.expression = tamed(expression);
  auto known = std::ranges::find_if(failed, [&](const FailedAssertion& other) {
    return other.line == one.line && other.file == one.file && other.expression == one.expression;
  });
  if (known == failed.end() && failed.size() == assertion_limit) {
    return;
  }
  if (known != failed.end() && known->first_thread <= one.first_thread) {
    known->threads += count;
  } else {
    one.message = fmt::format(
        "{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.", tamed(path),
        one.line, tamed(function), block_x, block_y, block_z, x, y, z, one.expression);
    one.threads = known == failed.end() ? count : known->threads + count;
    (known == failed.end() ? failed.emplace_back() : *known) = one;
    std::ranges::sort(failed, {}, &FailedAssertion::first_thread);
  }
}

}  // namespace kerndiff
