#pragma once

// Steers a campaign toward the forms of PTX that its compilers seldom emit: where a program has
// shown one, some later places go to its relatives.
//
// A *place* is a position in the campaign. It gets the program of its own number, unless it is
// steered.

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/fuzz/program.hpp"

namespace kerndiff {

/// For each form, the numbers of the first few programs that had it.
using FormSightings = std::map<std::string, std::vector<std::uint64_t>>;

/// A form that so many programs had is not rare.
inline constexpr std::size_t enough_sightings = 8;

/// Adds to `forms[N]` those in the functions of a batch's program N. A form is a mnemonic and which
/// of its operands are literals, as in "shl.b32 _,_,#".
void add_forms(std::string_view ptx, std::span<Names> forms);

/// Programs must come in the order of their places.
void note_forms(FormSightings& sightings, std::uint64_t number, const Names& forms);

/// A place is steered only by those before this one, so that many batches can be screened at once
/// and their timing makes no difference.
std::uint64_t steering_horizon(std::uint64_t place, std::uint64_t shards);

/// The programs for the places of one batch, from `first` up to `end`.
std::vector<std::uint64_t> choose_programs(const FormSightings& sightings, std::uint64_t seed,
                                           std::uint64_t first, std::uint64_t end,
                                           std::uint64_t shards);

}  // namespace kerndiff
