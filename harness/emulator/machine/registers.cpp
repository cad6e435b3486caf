#include "harness/emulator/machine/registers.hpp"

#include <algorithm>

namespace kerndiff::emulator {

RegisterFile::RegisterFile(std::size_t lanes, std::size_t fixed_rows, SimdTarget target)
    : lanes_(lanes), target_(target), fixed_(fixed_rows * lanes), fixed_states_(fixed_rows) {
  banks_[0] = {fixed_.data(), fixed_states_.data()};
  std::fill_n(fixed_.begin(), reserved_rows * lanes, 0);
}

void RegisterFile::select_frame(std::size_t first_row, std::size_t rows) {
  if (const std::size_t needed = first_row + rows; stack_states_.size() < needed) {
    stack_.resize(needed * lanes_, unwritten_word);
    stack_states_.resize(needed);
  }
  banks_[1] = {stack_.data() + first_row * lanes_, stack_states_.data() + first_row};
}

void RegisterFile::write_out(Register which) {
  RowState& state = state_of(which);
  write_affine(target_, storage(which), state.affine, lanes_ / warp_size);
  state.is_stored = true;
}

void RegisterFile::write_out_warp(RowState& state) {
  write_affine(target_, state.warp.data(), state.affine, 1);
  state.has_warp = true;
}

void RegisterFile::look_for_affine(Register which) {
  const Word* const words = read(which);
  const AffineRow guess{words[0], words[1] - words[0]};
  if (guess.never_wraps(lanes_) && guess[lanes_ - 1] == words[lanes_ - 1] &&
      holds_affine(target_, words, guess, lanes_ / warp_size)) {
    set_affine(which, guess);
    state_of(which).is_stored = true;
  }
}

void RegisterFile::copy(Register to, Register from, const ActiveLanes& active) {
  for (unsigned word = 0; word < to.words; ++word) {
    const Register source = from.slice(word, 1);
    const AffineRow* const known = affine(source);
    if (known != nullptr && active.is_everyone) {
      set_affine(to.slice(word, 1), *known);
    } else if (known != nullptr && known->step == 0) {
      fill(to.slice(word, 1), known->first, active);
    } else {
      const Word* const words = read(source);
      copy_row(target_, overwrite(to.slice(word, 1), active), words, active);
    }
  }
}

void RegisterFile::fill(Register to, std::uint64_t value, const ActiveLanes& active) {
  for (unsigned word = 0; word < to.words; ++word) {
    const Register one = to.slice(word, 1);
    const auto part = static_cast<Word>(value >> (word % 2 * 32));
    const AffineRow* const known = affine(one);
    if (active.is_everyone) {
      set_affine(one, {part, 0});
    } else if (known == nullptr || known->step != 0 || known->first != part) {
      fill_row(target_, row(one), part, active);
    }
  }
}

LaneSet RegisterFile::lanes_holding(Register which, Word value, const ActiveLanes& active) {
  if (const AffineRow* known = affine(which); known != nullptr && known->step == 0) {
    return known->first == value ? active.set : LaneSet{};
  }
  return find_in_row(target_, read(which), value, active);
}

}  // namespace kerndiff::emulator
