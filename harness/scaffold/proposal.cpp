#include "harness/scaffold/proposal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/judge/distance.hpp"
#include "harness/scaffold/spread.hpp"
#include "harness/scaffold/struct_parts.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using enum Freedom;

constexpr std::array freedoms{contraction, math, approximation, order};

class Proposer {
 public:
  Proposer(const Subject& subject, const Evaluations& evaluations, Draft& draft,
           std::size_t position)
      : subject_(subject),
        evaluations_(evaluations),
        position_(position),
        slot_(subject.slots[position]),
        argument_(draft.test_case.buffers[position]),
        annotation_(draft.annotations[position]),
        reasons_(annotation_.reasons),
        exact_(exact_elements_of(slot_)) {
    for (const LegalEvaluation& evaluation : evaluations.all) {
      results_.push_back({evaluation.freedom, without_padding(slot_, evaluation.plain[position]),
                          without_padding(slot_, evaluation.varied[position])});
    }
  }

  void propose(Misfits& misfits) {
    argument_.rule.ignored = padding_of(slot_);
    if (!argument_.rule.ignored.empty()) {
      reasons_.emplace_back("The padding of its structs is not compared.");
    }
    choose_rule(misfits);
    argument_.rule.exact = exact_;
    if (!exact_.empty()) {
      reasons_.push_back(fmt::format("The members that are no {} are exact.", name_of(slot_.type)));
    }
  }

 private:
  /// This buffer after a legal evaluation.
  struct Varied {
    Freedom freedom;
    Buffer plain;
    Buffer varied;
  };

  void choose_rule(Misfits& misfits) {
    std::vector<Freedom> causes;
    std::ranges::copy_if(freedoms, std::back_inserter(causes),
                         [&](Freedom freedom) { return spread_by({freedom}).differing > 0; });
    const bool depends_on_order = std::ranges::count(causes, order) > 0;
    if (depends_on_order && !subject_.survey.has_atomics) {
      misfits.raced.push_back(argument_.name);
      return;
    }
    // A few orders may agree by chance.
    if (slot_.is_accumulator && subject_.survey.adds_floats_atomically && has_fractions()) {
      annotation_.rounds_by_order = annotation_.spreads = true;
    }
    if (takes_sum_rule(causes)) {
      return;
    }
    if (depends_on_order && takes_any_order()) {
      std::erase(causes, order);
    } else if (depends_on_order) {
      annotation_.rounds_by_order = annotation_.spreads = is_float(slot_.type);
      if (is_ill_conditioned(spread_by({order}))) {
        misfits.unruly.push_back(argument_.name);
        return;
      }
    }
    if (!causes.empty()) {
      propose_tolerance(causes, misfits);
    } else if (!depends_on_order) {
      reasons_.emplace_back("Equal bits, since all legal evaluations agree.");
    }
  }

  bool has_fractions() const {
    const Buffer values = results_.empty() ? Buffer{} : results_[0].plain;
    for (std::size_t index = 0; index < values.size(); ++index) {
      // Sixteenths are what whole numbers become after a few halvings.
      if (const double scaled = 16 * to_double(values.type, values[index]);
          scaled != std::trunc(scaled)) {
        return true;
      }
    }
    return false;
  }

  std::vector<BufferPair> pairs_of(const std::vector<Freedom>& wanted) const {
    std::vector<BufferPair> pairs;
    for (const Varied& result : results_) {
      if (std::ranges::count(wanted, result.freedom) > 0) {
        pairs.push_back({&result.plain, &result.varied});
      }
    }
    return pairs;
  }

  Spread spread_by(const std::vector<Freedom>& causes) const {
    return spread_of(pairs_of(causes), exact_);
  }

  /// How far each term must be allowed to err, for the sums to cover what rounding does to them.
  std::optional<std::uint64_t> ulp_of_terms(const SumAllowance& sums) const {
    // Each term keeps at least half its digits.
    const double most_ulp = std::exp2(std::min(10, format_of(slot_.type).fraction_bits / 2));
    double ulp = 0;
    for (const auto& [plain, varied] : pairs_of({contraction, math, approximation})) {
      for (std::size_t index = 0; index < plain->size(); ++index) {
        if (!same_value(plain->type, (*plain)[index], (*varied)[index])) {
          const double gap = absolute_error(plain->type, (*plain)[index], (*varied)[index]);
          const double needed =
              spread_margin * gap / (sums.with_one_ulp[index] - sums.with_exact_terms[index]);
          ulp = needed <= most_ulp ? std::max(ulp, needed) : INFINITY;
        }
      }
    }
    return ulp <= most_ulp ? std::optional(static_cast<std::uint64_t>(std::ceil(ulp)))
                           : std::nullopt;
  }

  bool takes_sum_rule(std::vector<Freedom> causes) {
    if (position_ >= evaluations_.sums.size() || !slot_.fields.empty()) {
      return false;
    }
    const SumAllowance& sums = evaluations_.sums[position_];
    const bool is_bounded =
        !sums.with_one_ulp.empty() &&
        std::ranges::all_of(sums.with_one_ulp, [](double bound) { return std::isfinite(bound); });
    const std::optional<std::uint64_t> ulp = is_bounded ? ulp_of_terms(sums) : std::nullopt;
    if (!ulp) {
      return false;
    }
    // The rule follows additions alone, and something else may depend on the order too.
    for (const auto& [plain, varied] : pairs_of({order})) {
      for (std::size_t index = 0; index < plain->size(); ++index) {
        if (absolute_error(plain->type, (*plain)[index], (*varied)[index]) >
            sums.with_exact_terms[index]) {
          return false;
        }
      }
    }
    argument_.rule.terms = Sum{};
    argument_.rule.tolerance = *ulp == 0 ? Tolerance{} : Tolerance::in_ulp(*ulp);
    argument_.rule.unordered_record = 0;
    annotation_.rounds_by_order = true;
    annotation_.spreads = !causes.empty() || std::ranges::max(sums.with_exact_terms) > 0;
    reasons_.emplace_back(
        "A sum in any order, since atomics add it up. Its bound follows from its terms.");
    std::erase(causes, order);
    if (*ulp != 0) {
      reasons_.push_back(
          fmt::format("Each term may be off by {} ulp, which covers {} times the spread of legal "
                      "evaluations: {}.",
                      *ulp, spread_margin, account_of(causes)));
    }
    return true;
  }

  bool takes_any_order() {
    // The longest record that moves as one is the strictest rule.
    for (const std::size_t items : {4, 3, 2, 1}) {
      if (const std::size_t length = items * slot_.lanes;
          length < argument_.count && are_permutations(pairs_of({order}), length)) {
        argument_.rule.unordered_record = length;
        reasons_.emplace_back(
            "Unordered, since another order of threads gives the same items in other places.");
        return true;
      }
    }
    return false;
  }

  std::string account_of(Freedom freedom) const {
    const std::array<std::string, freedoms.size()> subjects{
        "fusing multiplies and adds",
        fmt::format("moving math functions to their documented bounds ({})", evaluations_.math),
        "moving approximate instructions to their limits", "another order of threads"};
    const Spread spread = spread_by({freedom});
    return fmt::format("{} changes {} of {}{}", subjects[static_cast<std::size_t>(freedom)],
                       spread.differing, counted(argument_.count, "element"),
                       spread.jumps ? ""
                       : tolerance_for(spread).is_in_ulp()
                           ? fmt::format(", by up to {} ulp", spread.ulp)
                           : fmt::format(", by up to {:.2g} among values of about {:.2g}",
                                         spread.absolute, spread.scale));
  }

  std::string account_of(const std::vector<Freedom>& causes) const {
    std::vector<std::string> accounts;
    std::ranges::transform(causes, std::back_inserter(accounts),
                           [&](Freedom one) { return account_of(one); });
    return join(accounts, "; ");
  }

  void propose_tolerance(const std::vector<Freedom>& causes, Misfits& misfits) {
    const Spread spread = spread_by(causes);
    annotation_.spreads = true;
    if (is_ill_conditioned(spread)) {
      misfits.blames_contraction = misfits.blames_contraction || causes[0] == contraction;
      misfits.ill_conditioned.push_back(argument_.name);
      reasons_.push_back(
          fmt::format("Ill-conditioned: {}. A tolerance that covers this would pass a wrong kernel "
                      "too, so there is none.",
                      account_of(causes)));
      return;
    }
    argument_.rule.tolerance = tolerance_for(spread);
    reasons_.push_back(fmt::format("Its tolerance is {} times the spread of legal evaluations: {}.",
                                   spread_margin, account_of(causes)));
  }

  const Subject& subject_;
  const Evaluations& evaluations_;
  std::size_t position_;
  const Slot& slot_;
  BufferSpec& argument_;
  Annotation& annotation_;
  std::vector<std::string>& reasons_;
  std::vector<ElementRange> exact_;
  std::vector<Varied> results_;
};

}  // namespace

Misfits propose_rules(const Subject& subject, const Evaluations& evaluations, Draft& draft) {
  Misfits misfits;
  for (std::size_t position = 0; position < subject.slots.size(); ++position) {
    if (draft.annotations[position].is_output()) {
      Proposer(subject, evaluations, draft, position).propose(misfits);
    }
  }
  return misfits;
}

}  // namespace kerndiff
