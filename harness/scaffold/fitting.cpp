#include "harness/scaffold/fitting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "harness/case/buffers.hpp"
#include "harness/case/inputs.hpp"
#include "harness/scaffold/lengths.hpp"
#include "harness/scaffold/shapes.hpp"

namespace kerndiff {
namespace {

/// What any GPU gives a block.
constexpr std::uint32_t plenty_shared_bytes = 48 * 1024;

using Clock = std::chrono::steady_clock;

/// After this long the best launch so far is taken. A few kernels have thousands of slow trials.
constexpr std::chrono::seconds longest_search{60};

/// Earlier fields weigh more.
struct Merit {
  bool runs = false;
  bool has_effect = false;
  /// With one block, a race between blocks would only be hidden.
  bool has_several_blocks = false;
  bool is_free_of_hazards = false;
  bool is_free_of_races = false;
  /// That of the output whose end is least like a natural length.
  Naturalness naturalness = Naturalness::none;

  auto operator<=>(const Merit&) const = default;
};

constexpr Merit flawless{true, true, true, true, true, Naturalness::natural};

/// With more than three sizes there are too many launches to try, and few lengths look natural. So
/// one that is free of flaws but for its lengths is good enough after this many trials.
constexpr std::size_t patience_with_many_sizes = 20;

bool is_good_enough(const Merit& merit, const Sizes& sizes, std::size_t trials) {
  return sizes.size() > 3 && trials >= patience_with_many_sizes &&
         merit >= Merit{true, true, true, true, true};
}

struct Attempt {
  Launch launch;
  Merit merit;
  std::size_t written = 0;
  /// The furthest end of an output, in items.
  std::size_t reach = 0;
  /// Whether the outputs have no gaps.
  bool is_dense = true;
  std::string trouble;
  std::vector<Buffer> outputs;

  /// A few elements come out as they went in, so a few more that changed mean nothing.
  bool beats(const Attempt& other) const {
    return merit != other.merit ? merit > other.merit : written * 50 > other.written * 51;
  }
};

/// The product of the sizes, or what stands in for it.
std::uint64_t bulk_of(const Subject& subject, const Sizes& sizes) {
  std::uint64_t bulk = sizes.empty() ? subject.overrides.count.value_or(1024) : 1;
  for (const Quantity& size : sizes) {
    bulk = std::min(bulk * std::clamp<std::uint64_t>(size.value, 1, buffer_size_limit),
                    buffer_size_limit);
  }
  return bulk;
}

std::size_t plenty_of_items(const Subject& subject, const Sizes& sizes) {
  const Overrides& overrides = subject.overrides;
  const std::uint64_t threads = overrides.grid
                                    ? std::min(volume_of(*overrides.grid), buffer_size_limit) *
                                          volume_of(overrides.block.value_or(Dimensions{256, 1, 1}))
                                    : 0;
  // A buffer has seldom more than two of three sizes.
  const std::uint64_t bulk = bulk_of(subject, sizes);
  const std::uint64_t least =
      sizes.size() == 3 ? std::ranges::min(sizes, {}, &Quantity::value).value : 1;
  return std::max({std::clamp<std::uint64_t>(bulk * (sizes.size() < 3 ? 64 : 8), 1 << 16, 1 << 18),
                   4 * threads, 4 * bulk / std::clamp<std::uint64_t>(least, 1, 4)});
}

/// The trials of one set of sizes and inputs, with buffers that are longer than they need be.
class Round {
 public:
  Round(Prober& prober, const Subject& subject, const Case& bare, Sizes sizes, Filling filling,
        Clock::time_point deadline)
      : prober_(prober),
        subject_(subject),
        fit_{bare, std::move(sizes), filling},
        deadline_(deadline) {
    fit_.test_case.buffers =
        guess_arguments(subject, fit_.sizes, filling, plenty_of_items(subject, fit_.sizes));
    inputs_ = make_inputs(fit_.test_case);
    naturals_ = natural_lengths(subject, fit_.sizes, fit_.test_case.buffers);
  }

  Merit search() {
    std::optional<Attempt> best;
    for (const Dimensions& block : blocks_to_try(subject_)) {
      Attempt attempt = best_with(block);
      if (attempt.merit.is_free_of_hazards) {
        fit_.test_case.steps = {{attempt.launch}};
        attempt.trouble = prober_.race_in(fit_.test_case);
        attempt.merit.is_free_of_races = attempt.trouble.empty();
      }
      if (!best || attempt.beats(*best)) {
        best = std::move(attempt);
      }
      if ((best->merit == flawless && best->is_dense) ||
          is_good_enough(best->merit, fit_.sizes, trials_) || has_timed_out_ ||
          prober_.is_hopeless()) {
        break;
      }
    }
    fit_.test_case.steps = {{best->launch}};
    fit_.runs = best->merit.runs;
    fit_.trouble = best->trouble;
    return best->merit;
  }

  /// Returns how many lengths are unexplained.
  std::size_t trim() {
    if (fit_.runs) {
      const std::size_t unexplained = trim_to_fit(prober_, subject_, naturals_, fit_.test_case);
      // A message names lengths, which have changed.
      if (!fit_.trouble.empty()) {
        const std::string hazard = trouble_in(prober_.run(fit_.test_case));
        fit_.trouble = hazard.empty() ? prober_.race_in(fit_.test_case) : hazard;
      }
      return unexplained;
    }
    fit_.test_case.buffers =
        guess_arguments(subject_, fit_.sizes, fit_.filling, bulk_of(subject_, fit_.sizes));
    return 0;
  }

  const Fit& fit() const { return fit_; }
  std::size_t trials() const { return trials_; }
  bool has_timed_out() const { return has_timed_out_; }

 private:
  Attempt best_with(const Dimensions& block) {
    std::optional<Attempt> best;
    for (const bool tiled : {false, true}) {
      for (const Dimensions& grid : grids_to_try(subject_, fit_.sizes, block, tiled)) {
        Attempt attempt = try_launch(grid, block);
        // What one block cannot do, more will not.
        const bool is_futile =
            has_timed_out_ || prober_.is_hopeless() ||
            (!best && !attempt.merit.runs && !try_launch({1, 1, 1}, block).merit.runs);
        if (!best || attempt.beats(*best) ||
            (attempt.merit == best->merit && attempt.outputs == best->outputs &&
             attempt.merit.runs && volume_of(grid) < volume_of(best->launch.grid))) {
          best = std::move(attempt);
        }
        if (is_futile) {
          return *best;
        }
      }
      if (best->merit.is_free_of_hazards && best->merit.naturalness == Naturalness::natural) {
        break;
      }
    }
    const Overrides& overrides = subject_.overrides;
    const bool is_unsized = fit_.sizes.empty() && !overrides.count && !overrides.grid;
    return is_unsized && best->merit.runs && subject_.survey.block_axes == 1 ? covering(*best)
                                                                             : *best;
  }

  /// A kernel with a size built in stops writing somewhere, however many blocks it has.
  Attempt covering(const Attempt& few) {
    constexpr std::uint32_t many_threads = 1 << 16;
    const Dimensions& block = few.launch.block;
    const auto threads = static_cast<std::uint32_t>(volume_of(block));
    const Attempt many = try_launch({many_threads / threads, 1, 1}, block);
    if (!many.merit.runs || many.reach <= few.reach || many.reach >= many_threads) {
      return few;
    }
    const Attempt enough =
        try_launch({static_cast<std::uint32_t>((many.reach + threads - 1) / threads), 1, 1}, block);
    return enough.outputs == many.outputs ? enough : few;
  }

  Attempt try_launch(const Dimensions& grid, const Dimensions& block) {
    const PtxSurvey& survey = subject_.survey;
    Attempt attempt{{grid, block,
                     subject_.overrides.shared_bytes.value_or(
                         survey.has_dynamic_shared ? plenty_shared_bytes : 0)}};
    fit_.test_case.steps = {{attempt.launch}};
    ++trials_;
    Execution execution = prober_.run(fit_.test_case, inputs_);
    attempt.trouble = trouble_in(execution);
    has_timed_out_ = has_timed_out_ || Clock::now() > deadline_;
    if (execution.failure) {
      has_timed_out_ = has_timed_out_ || execution.failure->kind == Failure::Kind::timeout;
      return attempt;
    }
    const Overrides& overrides = subject_.overrides;
    attempt.merit = {.runs = true,
                     .has_several_blocks = volume_of(grid) > 1 || survey.block_axes == 0 ||
                                           overrides.grid || overrides.count || is_small(),
                     .is_free_of_hazards = attempt.trouble.empty(),
                     .naturalness = Naturalness::natural};
    for (std::size_t position = 0; position < inputs_.size(); ++position) {
      weigh_output(position, execution.buffers[position], attempt);
    }
    attempt.merit.has_effect = attempt.written > 0 || survey.prints;
    attempt.outputs = std::move(execution.buffers);
    return attempt;
  }

  /// Whether the user's own values may leave too little work for two blocks.
  bool is_small() const {
    return std::ranges::any_of(
        subject_.overrides.arguments,
        [](const ArgumentOverride& overridden) { return overridden.count != 0; });
  }

  void weigh_output(std::size_t position, const Buffer& after, Attempt& attempt) const {
    const std::size_t width = subject_.slots[position].item_size();
    const std::string& before = inputs_[position].bytes;
    if (before == after.bytes) {
      return;
    }
    std::size_t changed = 0;
    std::size_t end = 0;
    for (std::size_t start = 0; start < before.size(); start += width) {
      if (before.compare(start, width, after.bytes, start, width) != 0) {
        ++changed;
        end = start / width + 1;
      }
    }
    attempt.reach = std::max(attempt.reach, end);
    const Naturalness naturalness = naturalness_of(end, naturals_);
    // One item for each block is as natural, but more blocks are no better for it.
    const bool is_per_block =
        naturalness != Naturalness::natural && end == volume_of(attempt.launch.grid);
    attempt.written += is_per_block ? 1 : changed;
    // Where atomics choose the places, the data decide how far the output goes.
    if (!is_per_block && !subject_.survey.has_atomics && !fit_.sizes.empty()) {
      attempt.merit.naturalness = std::min(attempt.merit.naturalness, naturalness);
    }
    attempt.is_dense =
        attempt.is_dense && (changed * 100 >= end * 97 || subject_.survey.has_atomics);
  }

  Prober& prober_;
  const Subject& subject_;
  Fit fit_;
  Clock::time_point deadline_;
  std::vector<Buffer> inputs_;
  std::vector<Quantity> naturals_;
  std::size_t trials_ = 0;
  bool has_timed_out_ = false;
};

bool may_help(Filling filling, const Merit& best) {
  if (filling == Filling::distinct) {
    return best.has_effect && !best.is_free_of_races;
  }
  return !best.has_effect || !best.is_free_of_hazards;
}

std::string search_text(const Sizes& sizes) {
  std::string text = "looking for a launch";
  for (const Quantity& size : sizes) {
    text += fmt::format("{} {} = {}", &size == sizes.data() ? " with" : ",", size.name, size.value);
  }
  return text;
}

/// The best of all rounds so far.
struct Leader {
  std::optional<Fit> fit;
  Merit merit;
  std::size_t unexplained = 0;

  void consider(Round& round) {
    const Merit rival = round.search();
    if (fit && (rival < merit || (rival == merit && unexplained == 0))) {
      return;
    }
    const std::size_t rival_unexplained = round.trim();
    if (!fit || rival > merit || rival_unexplained < unexplained) {
      *this = {round.fit(), rival, rival_unexplained};
    }
  }

  bool is_final() const { return merit == flawless && unexplained == 0; }
};

}  // namespace

Fit fit_kernel(Prober& prober, const Subject& subject, const Case& bare, bool keeps_inputs_small,
               const StepListener& on_step) {
  using enum Filling;
  Leader leader;
  const Clock::time_point deadline = Clock::now() + longest_search;
  for (const Filling filling : keeps_inputs_small
                                   ? std::vector{small, distinct, binary, byte_strides}
                                   : std::vector{ordinary, distinct, small, binary, byte_strides}) {
    if (!may_help(filling, leader.merit) ||
        (leader.fit && (prober.is_hopeless() || Clock::now() > deadline))) {
      continue;
    }
    // Once the kernel does its work, other inputs can only remove a hazard, whatever the sizes.
    const std::vector<Sizes> candidates =
        leader.merit.has_effect ? std::vector<Sizes>{leader.fit->sizes} : sizes_to_try(subject);
    for (const Sizes& sizes : candidates) {
      on_step(search_text(sizes));
      Round round(prober, subject, bare, sizes, filling, deadline);
      leader.consider(round);
      if (leader.is_final() || is_good_enough(leader.merit, sizes, round.trials()) ||
          prober.is_hopeless() || round.has_timed_out()) {
        break;
      }
    }
  }
  return *leader.fit;
}

}  // namespace kerndiff
