#pragma once

// Registers are rows: one word for each lane, side by side, which is the layout that SIMD wants.
// As on a GPU, a wider register is several rows, lowest word first. A narrower one has a row to
// itself, and its readers ignore the upper bits. A predicate is true when it is not zero.

#include <array>
#include <boost/core/noinit_adaptor.hpp>
#include <cstdint>
#include <vector>

#include "harness/emulator/machine/rows.hpp"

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

  /// Whether it is filled before the threads start, and never changes while they run.
  constexpr bool is_preset() const;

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

constexpr bool Register::is_preset() const {
  return bank == Bank::fixed && row >= reserved_rows;
}

/// The low 64 bits of a register, lane by lane. Valid until the step ends.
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
///
/// Constants and loop counters are uniform across the lanes, and most addresses are affine in the
/// lane's number. Such a row is kept symbolically, and is written out when something asks for its
/// words. A symbolic row never wraps.
class RegisterFile {
 public:
  RegisterFile(std::size_t lanes, std::size_t fixed_rows, SimdTarget target);

  /// Also the distance between rows.
  std::size_t lanes() const { return lanes_; }

  /// Makes `rows` rows of the stack, from `first_row` on, the frame bank.
  void select_frame(std::size_t first_row, std::size_t rows);

  /// The rows of a register, for a caller that leaves them as they are.
  Word* read(Register which) {
    for (unsigned word = 0; word < which.words; ++word) {
      if (!state_of(which.slice(word, 1)).is_stored) {
        write_out(which.slice(word, 1));
      }
    }
    return storage(which);
  }

  /// The same for a caller that may change them.
  Word* row(Register which) {
    read(which);
    return forget(which);
  }

  /// The same for one that will set every active lane.
  Word* overwrite(Register which, const ActiveLanes& active) {
    return active.is_everyone ? forget(which) : row(which);
  }

  RegisterView view(Register which) {
    Word* const low = which.is_preset() ? read(which) : row(which);
    return {low, which.words > 1 ? low + lanes_ : nullptr};
  }

  /// One row, as an input.
  Source source(Register which) {
    RowState& state = state_of(which);
    if (!state.is_affine) {
      return {storage(which), warp_size};
    }
    if (state.affine.step != 0) {
      return {read(which), warp_size};
    }
    if (!state.has_warp) {
      write_out_warp(state);
    }
    return {state.warp.data(), 0};
  }

  /// Of a register's first row. Null unless it is known to be affine.
  const AffineRow* affine(Register which) {
    const RowState& state = state_of(which);
    return state.is_affine ? &state.affine : nullptr;
  }

  /// Sets every lane of a register's first row.
  void set_affine(Register which, AffineRow affine) {
    RowState& state = state_of(which);
    state.affine = affine;
    state.is_affine = true;
    state.is_stored = false;
    state.has_warp = false;
  }

  /// Keeps the row symbolically from now on, if it happens to be affine.
  void look_for_affine(Register which);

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
    write_warps(active.exclusive ? overwrite(to, active) : forget(unmasked_result));
    if (!active.exclusive) {
      copy(to, unmasked_result, active);
    } else if (active.is_everyone && to.words == 1) {
      look_for_uniform(to);
    }
  }

 private:
  struct RowState {
    /// If `has_warp`, a warp's worth of a uniform row.
    alignas(32) std::array<Word, warp_size> warp{};
    AffineRow affine;
    bool is_affine = false;
    bool is_stored = true;
    bool has_warp = false;
  };

  struct Bank {
    Word* words = nullptr;
    RowState* states = nullptr;
  };

  const Bank& bank_of(Register which) const { return banks_[static_cast<std::size_t>(which.bank)]; }
  Word* storage(Register which) { return bank_of(which).words + which.row * lanes_; }
  RowState& state_of(Register which) { return bank_of(which).states[which.row]; }

  Word* forget(Register which) {
    for (unsigned word = 0; word < which.words; ++word) {
      RowState& state = state_of(which.slice(word, 1));
      state.is_affine = false;
      state.is_stored = true;
    }
    return storage(which);
  }

  /// Neighbouring threads often agree on a predicate, an exponent or an index.
  void look_for_uniform(Register which) {
    const Word* const words = storage(which);
    const Word first = words[0];
    if (((words[1] ^ first) | (words[lanes_ / 2] ^ first) | (words[lanes_ - 1] ^ first)) == 0) {
      look_for_affine(which);
    }
  }

  void write_out(Register which);
  void write_out_warp(RowState& state);

  std::size_t lanes_;
  SimdTarget target_;
  /// Presets are not cleared, since most are constants that are never written out.
  std::vector<Word, boost::noinit_adaptor<Rows::allocator_type>> fixed_;
  Rows stack_;
  std::vector<RowState> fixed_states_;
  std::vector<RowState> stack_states_;
  std::array<Bank, 2> banks_;
};

}  // namespace kerndiff::emulator
