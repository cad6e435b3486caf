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
/// Constants, loop counters and most addresses are progressions. Such a row is only noted, and is
/// written out when something asks for its words. A noted progression is always unbroken.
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
      if (!note_of(which.slice(word, 1)).is_stored) {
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
    Note& note = note_of(which);
    if (!note.is_progression) {
      return {storage(which), warp_size};
    }
    if (note.progression.step != 0) {
      return {read(which), warp_size};
    }
    if (!note.has_warp) {
      write_out_warp(note);
    }
    return {note.warp.data(), 0};
  }

  /// Of a register's first row. Null unless it is known to be one.
  const Progression* progression(Register which) {
    const Note& note = note_of(which);
    return note.is_progression ? &note.progression : nullptr;
  }

  /// Sets every lane of a register's first row.
  void set_progression(Register which, Progression progression) {
    Note& note = note_of(which);
    note.progression = progression;
    note.is_progression = true;
    note.is_stored = false;
    note.has_warp = false;
  }

  /// Notes it, if this row happens to hold one.
  void look_for_progression(Register which);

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
      look_for_sameness(to);
    }
  }

 private:
  struct Note {
    /// If `has_warp`, a warp's worth of a progression whose step is 0.
    alignas(32) std::array<Word, warp_size> warp{};
    Progression progression;
    bool is_progression = false;
    bool is_stored = true;
    bool has_warp = false;
  };

  struct Bank {
    Word* words = nullptr;
    Note* notes = nullptr;
  };

  const Bank& bank_of(Register which) const { return banks_[static_cast<std::size_t>(which.bank)]; }
  Word* storage(Register which) { return bank_of(which).words + which.row * lanes_; }
  Note& note_of(Register which) { return bank_of(which).notes[which.row]; }

  Word* forget(Register which) {
    for (unsigned word = 0; word < which.words; ++word) {
      Note& note = note_of(which.slice(word, 1));
      note.is_progression = false;
      note.is_stored = true;
    }
    return storage(which);
  }

  /// Neighbouring threads often agree on a predicate, an exponent or an index.
  void look_for_sameness(Register which) {
    const Word* const words = storage(which);
    const Word first = words[0];
    if (((words[1] ^ first) | (words[lanes_ / 2] ^ first) | (words[lanes_ - 1] ^ first)) == 0) {
      look_for_progression(which);
    }
  }

  void write_out(Register which);
  void write_out_warp(Note& note);

  std::size_t lanes_;
  SimdTarget target_;
  /// Presets are not cleared, since most are constants that are never written out.
  std::vector<Word, boost::noinit_adaptor<Rows::allocator_type>> fixed_;
  Rows stack_;
  std::vector<Note> fixed_notes_;
  std::vector<Note> stack_notes_;
  std::array<Bank, 2> banks_;
};

}  // namespace kerndiff::emulator
