#include "reference/host/sorted_tokens.hpp"

#include <re2/re2.h>

#include <algorithm>

namespace kerndiff {
namespace {

/// Other libraries in the system's folders count as the user's, since their host code must not run.
bool is_of_standard_library(const std::string& file) {
  static const RE2 pattern(
      R"(/(c\+\+|gcc|clang|sys|bits|linux|asm)/|/include(/[\w-]+-linux-\w+)?/()"
      R"(alloca|assert|ctype|endian|errno|fcntl|features|fenv|inttypes|libintl|limits|locale|)"
      R"(malloc|math|memory|pthread|sched|semaphore|setjmp|signal|stdint|stdio|stdlib|string|)"
      R"(strings|syscall|time|uchar|unistd|wchar|wctype)\.h$)",
      RE2::Latin1);
  return RE2::PartialMatch(file, pattern);
}

bool has_directive(std::string_view gap) {
  return gap.find('#') != std::string_view::npos;
}

}  // namespace

SortedTokens::SortedTokens(std::string_view preprocessed, const Path& shim_folder)
    : open_files_(1) {
  for (Token& token : tokenize(preprocessed)) {
    follow_includes(token.gap, shim_folder.native());
    order_.push_back(open_files_.back().author);
    parts_[order_.back()].push_back(std::move(token));
  }
}

std::string SortedTokens::text(bool keeps_cpp_library) const {
  static const RE2 loop_pragma(
      R"(#\s*pragma\s+(unroll|nounroll|omp|GCC\s+(unroll|ivdep)|clang\s+loop)\b.*)", RE2::Latin1);
  std::map<Author, std::size_t> written;
  std::string text;
  for (const Author author : order_) {
    const Token& token = parts_.at(author)[written[author]++];
    const bool is_left_out = author == Author::cpp_library && !keeps_cpp_library;
    if (has_directive(token.gap) && (is_left_out || token.text.empty())) {
      std::string gap(token.gap);
      RE2::GlobalReplace(&gap, loop_pragma, "");
      text += gap;
    } else if (!is_left_out) {
      text += token.gap;
    }
    text += is_left_out ? std::string_view() : token.text;
  }
  return text;
}

/// A line marker has the flag 1 on entering a file, 2 on returning, and 3 in a system folder.
void SortedTokens::follow_includes(std::string_view gap, const std::string& shim_folder) {
  static const RE2 marker(R"re((?m)^# \d+ "(.*)" ([12])( 3)?)re", RE2::Latin1);
  re2::StringPiece rest(gap.data(), gap.size());
  std::string file;
  std::string flag;
  std::string system;
  while (has_directive(gap) && RE2::FindAndConsume(&rest, marker, &file, &flag, &system)) {
    const OpenFile outer = open_files_.back();
    if (flag == "2") {
      open_files_.resize(std::max<std::size_t>(open_files_.size() - 1, 1));
    } else if (file.starts_with(shim_folder)) {
      open_files_.push_back({Author::shim, file.ends_with("/language.hpp")});
    } else if (system.empty() || (outer.author == Author::user && !is_of_standard_library(file))) {
      open_files_.push_back({Author::user});
    } else {
      const bool is_basic = outer.serves_shim || file.find("/c++/") == std::string::npos;
      open_files_.push_back(
          {is_basic ? Author::basic_library : Author::cpp_library, outer.serves_shim});
    }
  }
}

}  // namespace kerndiff
