#include "harness/emulator/machine/registers.hpp"

#include <algorithm>
#include <cstring>

namespace kerndiff::emulator {

RegisterFile::RegisterFile(const Lattice& lattice, std::size_t fixed_rows,
                           std::size_t transient_rows, SimdTarget target)
    : lattice_(lattice), target_(target), guess_(lanes()) {
  select(Register::Bank::fixed, 0, fixed_rows);
  select(Register::Bank::transient, 0, transient_rows);
  fill({.words = reserved_rows}, 0, {.is_everyone = true});
}

void RegisterFile::select(Register::Bank bank, std::size_t first_row, std::size_t rows) {
  auto& [words, all_samples, states] = memories_[static_cast<std::size_t>(bank)];
  if (const std::size_t needed = first_row + rows; states.size() < needed) {
    words.resize(needed * lanes());
    all_samples.resize(needed * warp_size, unwritten_word);
    states.resize(needed, {Form::uniform, false});
  }
  banks_[static_cast<std::size_t>(bank)] = {words.data() + first_row * lanes(),
                                            all_samples.data() + first_row * warp_size,
                                            states.data() + first_row};
}

void RegisterFile::select_frame(std::size_t first_row, std::size_t rows) {
  select(Register::Bank::frame, first_row, rows);
}

void RegisterFile::write_out(Register which) {
  lattice_.write_row(storage(which), samples(which));
  state_of(which).is_stored = true;
}

void RegisterFile::take_samples(Register which) {
  const Word* const words = read(which);
  std::fill_n(samples(which), warp_size, words[0]);
  std::ranges::transform(lattice_.sample_lanes(), samples(which),
                         [&](Lane lane) { return words[lane]; });
}

void RegisterFile::look_for_affine(Register which, std::size_t threads,
                                   std::size_t lanes_per_block) {
  take_samples(which);
  lattice_.write_row(guess_.data(), samples(which));
  for (Lane first = 0; first < lanes(); first += lanes_per_block) {
    if (std::memcmp(storage(which) + first, &guess_[first], threads * sizeof(Word)) != 0) {
      return;
    }
  }
  adopt_samples(which);
  state_of(which).is_stored = true;
}

void RegisterFile::look_for_affine(Register which) {
  const Word* const words = storage(which);
  std::array<Word, group_size> guess{};
  std::ranges::transform(lattice_.sample_lanes(), guess.begin(),
                         [&](Lane lane) { return words[lane]; });
  if (lattice_.last_value(guess.data()) == words[lanes() - 1]) {
    look_for_affine(which, lanes(), lanes());
  }
}

void RegisterFile::copy(Register to, Register from, const ActiveLanes& active) {
  for (unsigned word = 0; word < to.words; ++word) {
    const Register source = from.slice(word, 1);
    const Register target = to.slice(word, 1);
    if (form(source) != Form::general && may_replace(to, active)) {
      std::memmove(samples(target), samples(source), warp_size * sizeof(Word));
      state_of(target) = state_of(source);
      state_of(target).is_stored = false;
    } else if (form(source) == Form::uniform) {
      fill(target, *samples(source), active);
    } else {
      const Word* const words = read(source);
      copy_row(target_, overwrite(target, active), words, active);
    }
  }
}

void RegisterFile::fill(Register to, std::uint64_t value, const ActiveLanes& active) {
  for (unsigned word = 0; word < to.words; ++word) {
    const Register one = to.slice(word, 1);
    const auto part = static_cast<Word>(value >> (word % 2 * 32));
    if (may_replace(one, active)) {
      std::fill_n(samples(one), warp_size, part);
      state_of(one) = {Form::uniform, false};
    } else if (uniform(one) != part) {
      fill_row(target_, row(one), part, active);
    }
  }
}

bool RegisterFile::some_lane_holds(Register which, Word value, const ActiveLanes& active) {
  if (const std::optional<Word> known = uniform(which)) {
    return *known == value;
  }
  return row_holds(target_, read(which), value, active);
}

LaneSet RegisterFile::lanes_by_truth(Register predicate, bool truth, const ActiveLanes& active) {
  if (const std::optional<Word> known = uniform(predicate)) {
    return (*known != 0) == truth ? active.set : LaneSet{};
  }
  return find_in_row(target_, read(predicate), 0, !truth, active);
}

}  // namespace kerndiff::emulator
