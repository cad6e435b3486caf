#pragma once

// What a kernel printed, in a form that is small and that no order of threads can change.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kerndiff {

/// Of the different lines that are kept as text. All lines count in the digests.
inline constexpr std::size_t kept_line_limit = 4096;
/// The bytes of a line that are kept as text.
inline constexpr std::size_t printed_line_limit = 200;

struct PrintedLine {
  /// Short, and safe to show. A long line ends in a digest of the whole.
  std::string text;
  std::uint64_t count = 0;

  bool operator==(const PrintedLine&) const = default;
};

/// Shorter lines first, so that "thread 2" comes before "thread 10".
struct LineOrder {
  bool operator()(const std::string& left, const std::string& right) const {
    return left.size() != right.size() ? left.size() < right.size() : left < right;
  }
};

struct Printout {
  /// With repeats.
  std::uint64_t line_count = 0;
  /// The first in LineOrder, each with its full count.
  std::vector<PrintedLine> lines;
  bool has_other_lines = false;
  /// Equal for the same lines in any order.
  std::uint64_t line_digest = 0;
  /// Equal for the same bytes in any order.
  std::uint64_t byte_digest = 0;

  bool operator==(const Printout&) const = default;
};

/// What the reference prints, and how much of that holds for a device too.
struct ExpectedPrintout {
  Printout printout;
  /// A call left its line open, so a device may put another thread's text into that line.
  bool is_in_pieces = false;
  /// A float was printed, whose digits may depend on contraction.
  bool has_floats = false;
  /// It holds an address, or differs from run to run.
  bool varies = false;
  /// Of printf.
  std::uint64_t calls = 0;
};

/// Folds a stream of any length, in bounded memory. A NaN's sign is dropped, as all NaNs are alike.
class PrintoutReader {
 public:
  void read(std::string_view bytes);
  /// A last line needs no newline.
  Printout finish();

 private:
  void digest_pending();
  void end_line();

  Printout printout_;
  std::map<std::string, std::uint64_t, LineOrder> kept_;
  /// Of the current line: its start, the digest so far, and what that does not hold yet.
  std::string start_;
  std::uint64_t digest_ = 0;
  std::string pending_;
};

}  // namespace kerndiff
