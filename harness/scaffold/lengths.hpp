#pragma once

// How long each buffer must be, found by shortening it until the kernel runs off its end.

#include "harness/scaffold/guesses.hpp"
#include "harness/scaffold/prober.hpp"

namespace kerndiff {

enum class Naturalness { none, multiple, natural };

/// How well a number of items agrees with the natural lengths. One that falls a little short of
/// such a length counts as that, since many kernels leave out a border.
Naturalness naturalness_of(std::uint64_t items, const std::vector<Quantity>& naturals);

/// Shortens the buffers and the dynamic shared memory of a case that runs. Returns how many buffers
/// have a length that nothing explains, as when a kernel without a guard overruns its size.
std::size_t trim_to_fit(Prober& prober, const Subject& subject,
                        const std::vector<Quantity>& naturals, Case& test_case);

}  // namespace kerndiff
