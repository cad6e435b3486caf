#include "harness/model/printout.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <array>
#include <utility>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// A longer line is digested in parts of just this size, however it arrives.
constexpr std::size_t part_size = 65536;

std::uint64_t weight_of(unsigned char byte) {
  static const std::array<std::uint64_t, 256> weights = [] {
    std::array<std::uint64_t, 256> table{};
    for (std::size_t value = 0; value < table.size(); ++value) {
      table[value] = short_digest(std::to_string(value));
    }
    return table;
  }();
  return weights[byte];
}

}  // namespace

void PrintoutReader::read(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view room = bytes.substr(0, part_size - pending_.size());
    const std::size_t end = room.find('\n');
    pending_ += room.substr(0, end);
    bytes.remove_prefix(end == std::string_view::npos ? room.size() : end + 1);
    if (end != std::string_view::npos) {
      end_line();
    } else if (pending_.size() == part_size) {
      digest_pending();
    }
  }
}

void PrintoutReader::digest_pending() {
  // The sign takes the place of a space in a padded field, so padding goes with it.
  static const RE2 signed_nan(R"(( ?) *[-+]?\b(nan|NAN)\b( ?) *)", RE2::Latin1);
  if (pending_.find("nan") != std::string::npos || pending_.find("NAN") != std::string::npos) {
    RE2::GlobalReplace(&pending_, signed_nan, R"(\1\2\3)");
  }
  for (const char byte : pending_) {
    printout_.byte_digest += weight_of(byte);
  }
  start_.append(pending_, 0, printed_line_limit + 1 - start_.size());
  digest_ = 3 * digest_ + short_digest(pending_);
  pending_.clear();
}

void PrintoutReader::end_line() {
  digest_pending();
  ++printout_.line_count;
  printout_.line_digest += digest_;
  std::string text = printable(start_);
  if (text.size() > printed_line_limit) {
    text = fmt::format("{} [{:016x}]", shortened(text, printed_line_limit), digest_);
  }
  // A line that is dropped comes after all that are kept, and so can never return with half a
  // count.
  ++kept_[text];
  if (kept_.size() > kept_line_limit) {
    kept_.erase(std::prev(kept_.end()));
    printout_.has_other_lines = true;
  }
  start_.clear();
  digest_ = 0;
}

Printout PrintoutReader::finish() {
  if (!pending_.empty() || !start_.empty()) {
    end_line();
  }
  for (const auto& [text, count] : std::exchange(kept_, {})) {
    printout_.lines.push_back({text, count});
  }
  return std::exchange(printout_, {});
}

}  // namespace kerndiff
