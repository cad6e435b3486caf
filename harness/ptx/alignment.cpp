#include "harness/ptx/alignment.hpp"

#include <algorithm>
#include <unordered_map>

namespace kerndiff {
namespace {

using Keys = std::span<const std::uint64_t>;

/// An exact alignment takes quadratic time and memory on unlike sequences.
constexpr std::size_t window = 1024;
/// Once this many keys have found no partner, the windows shrink.
constexpr std::size_t patience = 16 * window;
constexpr std::size_t narrow_window = 32;

/// Myers's greedy algorithm. Debian 12's dtl has one too, but clang 19 does not compile it.
std::vector<Match> align_exactly(Keys older, Keys newer) {
  // reach[edits][added]: how far into `older` a path gets with so many edits, of which `added` take
  // a key from `newer` and the rest one from `older`.
  std::vector<std::vector<std::size_t>> reach;
  const auto comes_by_adding = [&](std::size_t edits, std::size_t added) {
    return added == edits || (added > 0 && reach[edits - 1][added - 1] > reach[edits - 1][added]);
  };
  const auto start_of = [&](std::size_t edits, std::size_t added) -> Match {
    const std::size_t place = edits == 0                      ? 0
                              : comes_by_adding(edits, added) ? reach[edits - 1][added - 1]
                                                              : reach[edits - 1][added] + 1;
    return {place, place + 2 * added - edits};
  };
  std::size_t edits = 0;
  std::size_t added = 0;
  for (reach.emplace_back();; ++added) {
    if (added > edits) {
      reach.emplace_back();
      ++edits;
      added = 0;
    }
    Match end = start_of(edits, added);
    while (end.older < older.size() && end.newer < newer.size() &&
           older[end.older] == newer[end.newer]) {
      end = {end.older + 1, end.newer + 1};
    }
    reach.back().push_back(end.older);
    if (end.older >= older.size() && end.newer >= newer.size()) {
      break;
    }
  }
  std::vector<Match> matches;
  for (++edits; edits-- > 0; added -= comes_by_adding(edits, added) ? 1 : 0) {
    const Match start = start_of(edits, added);
    for (std::size_t run = reach[edits][added] - start.older; run-- > 0;) {
      matches.push_back({start.older + run, start.newer + run});
    }
  }
  std::ranges::reverse(matches);
  return matches;
}

/// The longest rising chain of the keys that each side has once. It bridges an insertion that is
/// longer than a window.
std::vector<Match> anchors(Keys older, Keys newer) {
  struct Seen {
    std::size_t in_older = 0;
    std::size_t in_newer = 0;
    std::size_t newer_index = 0;
  };
  std::unordered_map<std::uint64_t, Seen> seen;
  for (const std::uint64_t key : older) {
    ++seen[key].in_older;
  }
  for (std::size_t index = 0; index < newer.size(); ++index) {
    Seen& entry = seen[newer[index]];
    ++entry.in_newer;
    entry.newer_index = index;
  }
  std::vector<Match> chain_ends;
  std::vector<Match> previous(older.size());
  for (std::size_t index = 0; index < older.size(); ++index) {
    const Seen& entry = seen[older[index]];
    if (entry.in_older == 1 && entry.in_newer == 1) {
      const auto place = std::ranges::lower_bound(chain_ends, entry.newer_index, {}, &Match::newer);
      previous[index] = place == chain_ends.begin() ? Match{} : *(place - 1);
      (place == chain_ends.end() ? chain_ends.emplace_back() : *place) = {index, entry.newer_index};
    }
  }
  for (std::size_t length = chain_ends.size(); length > 1; --length) {
    chain_ends[length - 2] = previous[chain_ends[length - 1].older];
  }
  return chain_ends;
}

struct Aligner {
  Keys older;
  Keys newer;
  std::vector<Match> matches;
  Match next;
  std::size_t unmatched = 0;

  void advance_to(Match end) {
    while (next.older < end.older && next.newer < end.newer) {
      if (older[next.older] == newer[next.newer]) {
        matches.push_back({next.older++, next.newer++});
      } else {
        take_window(end);
      }
    }
  }

  void take_window(Match end) {
    const std::size_t width = unmatched < patience ? window : narrow_window;
    const Match size{std::min(width, end.older - next.older),
                     std::min(width, end.newer - next.newer)};
    const bool is_last =
        next.older + size.older == end.older && next.newer + size.newer == end.newer;
    const std::vector<Match> found =
        align_exactly(older.subspan(next.older, size.older), newer.subspan(next.newer, size.newer));
    unmatched += std::max(size.older, size.newer) - found.size();
    // The far half is left to the next window, which sees what follows it.
    Match taken = size;
    for (const Match match : found) {
      if (!is_last && std::max(match.older, match.newer) >= width / 2) {
        taken = match;
        break;
      }
      matches.push_back({next.older + match.older, next.newer + match.newer});
      taken = {match.older + 1, match.newer + 1};
    }
    next = is_last ? end : Match{next.older + taken.older, next.newer + taken.newer};
  }
};

}  // namespace

std::vector<Match> align(Keys older, Keys newer) {
  Aligner aligner{older, newer};
  if (std::max(older.size(), newer.size()) > window) {
    for (const Match anchor : anchors(older, newer)) {
      aligner.advance_to(anchor);
      aligner.matches.push_back(anchor);
      aligner.next = {anchor.older + 1, anchor.newer + 1};
    }
  }
  aligner.advance_to({older.size(), newer.size()});
  return aligner.matches;
}

}  // namespace kerndiff
