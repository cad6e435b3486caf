#pragma once

// Registers are rows: one word for each lane, side by side, which is the layout that SIMD wants.
// As on a GPU, a wider register is several rows, lowest word first. A narrower one has a row to
// itself, and its readers ignore the upper bits. A predicate is true when it is not zero.

#include <array>
#include <boost/core/noinit_adaptor.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include "harness/emulator/machine/lattice.hpp"

namespace kerndiff::emulator {

struct Register {
  /// A function's own registers move with its frame. The fixed bank holds constants, special
  /// registers and temporaries. No thread has a value in the transient bank while it waits, so a
  /// write there needs no mask.
  enum class Bank : std::uint8_t { fixed, frame, transient };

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
/// Rows that carry values between the steps of one instruction.
inline constexpr Register temporaries{.row = 2, .words = 28};
/// The same for an instruction that never waits.
inline constexpr Register transient_temporaries{2, temporaries.words, Register::Bank::transient};
/// Holds a result until the mask is applied to it.
inline constexpr Register unmasked_result{0, 2, Register::Bank::transient};
inline constexpr std::uint32_t reserved_transient_rows =
    transient_temporaries.row + temporaries.words;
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
/// Constants and loop counters are uniform across the lanes, and most addresses are affine. Such a
/// row is kept symbolically, as the samples of a Lattice, and is written out when something asks
/// for its words. Samples fill a warp, with the first repeated, so any operation can run on them.
class RegisterFile {
 public:
  enum class Form : std::uint8_t { uniform, affine, general };

  RegisterFile(const Lattice& lattice, std::size_t fixed_rows, std::size_t transient_rows,
               SimdTarget target);

  const Lattice& lattice() const { return lattice_; }
  /// Also the distance between rows.
  std::size_t lanes() const { return lattice_.lanes(); }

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

  /// Whether a write by the active lanes may replace the others' values too.
  static bool may_replace(Register which, const ActiveLanes& active) {
    return active.is_everyone || which.bank == Register::Bank::transient;
  }

  /// As `row`, for a caller that will set every active lane.
  Word* overwrite(Register which, const ActiveLanes& active) {
    return may_replace(which, active) ? forget(which) : row(which);
  }

  RegisterView view(Register which) {
    Word* const low = which.is_preset() ? read(which) : row(which);
    return {low, which.words > 1 ? low + lanes() : nullptr};
  }

  /// One row, as an input.
  Source source(Register which) {
    return form(which) == Form::uniform ? Source{samples(which), 0}
                                        : Source{read(which), warp_size};
  }

  /// Each of these is about a register's first row.
  Form form(Register which) { return state_of(which).form; }
  /// Those of its further rows follow, a warp apart. They mean nothing for a general row.
  Word* samples(Register which) { return bank_of(which).samples + which.row * warp_size; }
  std::optional<Word> uniform(Register which) {
    return form(which) == Form::uniform ? std::optional(*samples(which)) : std::nullopt;
  }

  /// Of a symbolic row. Null if it wraps around.
  const ValueRange* range(Register which) {
    RowState& state = state_of(which);
    if (!state.knows_range) {
      const Word* const values = samples(which);
      state.range =
          state.form == Form::uniform ? ValueRange{*values, *values} : lattice_.range_of(values);
      state.knows_range = true;
    }
    return state.range ? &*state.range : nullptr;
  }

  /// Makes a register's samples, which the caller has set, the values of all its lanes.
  void adopt_samples(Register which) {
    for (unsigned word = 0; word < which.words; ++word) {
      const Word* const values = samples(which.slice(word, 1));
      Group first;
      load_group(first, values);
      state_of(which.slice(word, 1)) = {is_zero(first ^ values[0]) ? Form::uniform : Form::affine,
                                        false};
    }
  }

  /// Keeps the row symbolically from now on, if it happens to be affine in the first `threads`
  /// lanes of each block of `lanes_per_block`.
  void look_for_affine(Register which, std::size_t threads, std::size_t lanes_per_block);
  /// The same for all lanes. It soon gives up on other rows.
  void look_for_affine(Register which);
  /// Neighbouring threads often agree on a predicate, an exponent or an index.
  void look_for_uniform(Register which) {
    const Word* const words = storage(which);
    const Word first = words[0];
    if (((words[1] ^ first) | (words[lanes() / 2] ^ first) | (words[lanes() - 1] ^ first)) == 0) {
      look_for_affine(which);
    }
  }

  void copy(Register to, Register from, const ActiveLanes& active);
  /// Words above the second repeat the first two.
  void fill(Register to, std::uint64_t value, const ActiveLanes& active);
  bool some_lane_holds(Register which, Word value, const ActiveLanes& active);
  LaneSet lanes_by_truth(Register predicate, bool truth, const ActiveLanes& active);

 private:
  struct RowState {
    Form form = Form::general;
    bool is_stored = true;
    bool knows_range = false;
    std::optional<ValueRange> range;
  };

  /// Presets are not cleared, since most are constants that are never written out.
  using UnsetRows = std::vector<Word, boost::noinit_adaptor<Rows::allocator_type>>;

  struct BankMemory {
    UnsetRows words;
    UnsetRows samples;
    std::vector<RowState> states;
  };

  struct Bank {
    Word* words = nullptr;
    Word* samples = nullptr;
    RowState* states = nullptr;
  };

  const Bank& bank_of(Register which) const { return banks_[static_cast<std::size_t>(which.bank)]; }
  Word* storage(Register which) { return bank_of(which).words + which.row * lanes(); }
  RowState& state_of(Register which) { return bank_of(which).states[which.row]; }

  Word* forget(Register which) {
    for (unsigned word = 0; word < which.words; ++word) {
      state_of(which.slice(word, 1)) = {};
    }
    return storage(which);
  }

  /// The new rows are unwritten.
  void select(Register::Bank bank, std::size_t first_row, std::size_t rows);
  void take_samples(Register which);
  void write_out(Register which);

  Lattice lattice_;
  SimdTarget target_;
  std::array<BankMemory, 3> memories_;
  std::array<Bank, 3> banks_;
  /// What a row would be if it were affine.
  Rows guess_;
};

}  // namespace kerndiff::emulator
