#pragma once

// Registers are rows: one word for each lane, side by side, which is the layout that SIMD wants.
// As on a GPU, a wider register is several rows, lowest word first. A narrower one has a row to
// itself, and its readers ignore the upper bits. A predicate is true when it is not zero.

#include <boost/align/aligned_allocator.hpp>
#include <cstdint>
#include <vector>

#include "harness/emulator/machine/lanes.hpp"
#include "harness/emulator/machine/simd.hpp"

namespace kerndiff::emulator {

struct Register {
  /// A function's own registers move with its frame. The fixed bank holds constants, special
  /// registers and temporaries.
  enum class Bank : std::uint8_t { fixed, frame };

  std::uint32_t row = 0;
  std::uint8_t words = 1;
  Bank bank = Bank::fixed;

  constexpr Register slice(unsigned first_word, unsigned count) const {
    return {row + first_word, static_cast<std::uint8_t>(count), bank};
  }

  bool operator==(const Register&) const = default;
};

/// The local address of the current frame.
inline constexpr Register frame_pointer{.row = 0, .words = 2, .bank = Register::Bank::frame};

inline constexpr Register carry_flag{.row = 0};
/// Where a barrier or a warp operation leaves its answer for the threads that it releases.
inline constexpr Register collective_result{.row = 1};
/// Holds a result until the mask is applied to it.
inline constexpr Register unmasked_result{.row = 2, .words = 2};
/// Rows that carry values between the steps of one instruction.
inline constexpr Register temporaries{.row = 4, .words = 28};
inline constexpr std::uint32_t reserved_rows = temporaries.row + temporaries.words;

/// The low 64 bits of a register, lane by lane. Valid until the next call or return.
class RegisterView {
 public:
  RegisterView(Word* low, Word* high) : low_(low), high_(high) {}

  std::uint64_t operator[](Lane lane) const {
    return high_ == nullptr ? low_[lane] : low_[lane] | std::uint64_t{high_[lane]} << 32;
  }

  void set(Lane lane, std::uint64_t value) const {
    low_[lane] = static_cast<Word>(value);
    if (high_ != nullptr) {
      high_[lane] = static_cast<Word>(value >> 32);
    }
  }

 private:
  Word* low_;
  Word* high_;
};

/// Frames are stacked. Threads in different functions may use the same rows, since each has its
/// own lane of them.
class RegisterFile {
 public:
  RegisterFile(std::size_t lanes, std::size_t fixed_rows, SimdTarget target);

  /// Also the distance between rows.
  std::size_t lanes() const { return lanes_; }

  /// Makes `rows` rows of the stack, from `first_row` on, the frame bank.
  void select_frame(std::size_t first_row, std::size_t rows);

  Word* row(Register which) {
    return (which.bank == Register::Bank::frame ? frame_ : fixed_.data()) + which.row * lanes_;
  }

  RegisterView view(Register which) {
    return {row(which), which.words > 1 ? row(which) + lanes_ : nullptr};
  }

  void copy(Register to, Register from, const ActiveLanes& active);
  /// Words above the second repeat the first two.
  void fill(Register to, std::uint64_t value, const ActiveLanes& active);
  LaneSet lanes_holding(Register which, Word value, const ActiveLanes& active);
  LaneSet true_lanes(Register predicate, const ActiveLanes& active) {
    return active.set - lanes_holding(predicate, 0, active);
  }

  /// Sets `to` for the active lanes alone, from what `write_warps(row)` writes for whole warps.
  template <class WriteWarps>
  void write(Register to, const ActiveLanes& active, const WriteWarps& write_warps) {
    write_warps(row(active.exclusive ? to : unmasked_result));
    if (!active.exclusive) {
      copy(to, unmasked_result, active);
    }
  }

 private:
  using Rows = std::vector<Word, boost::alignment::aligned_allocator<Word, 64>>;

  std::size_t lanes_;
  SimdTarget target_;
  Rows fixed_;
  Rows stack_;
  Word* frame_ = nullptr;
};

}  // namespace kerndiff::emulator
