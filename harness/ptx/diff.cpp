#include "harness/ptx/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_set>

#include "harness/ptx/alignment.hpp"
#include "harness/ptx/lines.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using ptx::Line;
using ptx::Lines;
using ptx::NameUse;

constexpr std::size_t context_lines = 3;
constexpr int refinements = 3;

/// For each name of a side, a number that it shares with its partner on the other side alone. The
/// older side's numbers are its indices.
using Numbering = std::vector<std::size_t>;

Numbering numbered_from(std::size_t first, const Lines& side) {
  Numbering numbering(side.names.size());
  std::iota(numbering.begin(), numbering.end(), first);
  return numbering;
}

/// A key for each line, of its shape and of its names from `first_name` on.
std::vector<std::uint64_t> keys_of(const Lines& side, const Numbering& numbering,
                                   std::size_t first_name) {
  std::vector<std::uint64_t> keys;
  for (const Line& line : side.lines) {
    std::string key = std::to_string(line.shape);
    for (std::size_t index = first_name; index < line.uses.size(); ++index) {
      key += ' ' + std::to_string(numbering[line.uses[index].name]);
    }
    keys.push_back(short_digest(key));
  }
  return keys;
}

struct Sides {
  Lines older;
  Lines newer;

  Match end() const { return {older.lines.size(), newer.lines.size()}; }

  std::vector<Match> align_by(const Numbering& numbering, std::size_t first_name) const {
    return align(keys_of(older, numbered_from(0, older), first_name),
                 keys_of(newer, numbering, first_name));
  }

  /// Adds the lines between the matches that have the same opcode and stand at the same distance
  /// from the match before.
  std::vector<Match> with_like_lines(std::vector<Match> matches) const {
    matches.push_back(end());
    std::vector<Match> all;
    Match next;
    for (const Match match : matches) {
      for (; next.older < match.older && next.newer < match.newer; ++next.older, ++next.newer) {
        if (older.lines[next.older].opcode == newer.lines[next.newer].opcode) {
          all.push_back(next);
        }
      }
      all.push_back(match);
      next = {match.older + 1, match.newer + 1};
    }
    all.pop_back();
    return all;
  }

  /// Pairs names one to one, those first that stand in the same place most often. The pairing
  /// decides only how short the diff is: none can hide a change of data flow.
  Numbering pair_names(const std::vector<Match>& matches) const {
    using Pair = std::pair<std::size_t, std::size_t>;
    std::map<Pair, std::ptrdiff_t> votes;
    for (const Match match : matches) {
      const std::vector<NameUse>& before = older.lines[match.older].uses;
      const std::vector<NameUse>& after = newer.lines[match.newer].uses;
      for (std::size_t index = 0; index < std::min(before.size(), after.size()); ++index) {
        // A definition outweighs a use, so swapped operands show where they are swapped.
        votes[{before[index].name, after[index].name}] += index == 0 ? 3 : 2;
      }
    }
    std::vector<std::pair<std::ptrdiff_t, Pair>> ranking;
    ranking.reserve(votes.size());
    for (const auto& [pair, count] : votes) {
      ranking.emplace_back(-count, pair);
    }
    std::ranges::sort(ranking);
    Numbering numbering = numbered_from(older.names.size(), newer);
    std::vector<bool> is_taken(older.names.size());
    for (const auto& [rank, pair] : ranking) {
      if (!is_taken[pair.first] && numbering[pair.second] >= older.names.size()) {
        is_taken[pair.first] = true;
        numbering[pair.second] = pair.first;
      }
    }
    return numbering;
  }

  /// Shapes alone confuse an inserted instruction with a like one beside it. Their operands tell
  /// them apart, once those are paired.
  std::pair<Numbering, std::vector<Match>> best_pairing() const {
    Numbering numbering = pair_names(align_by({}, std::string::npos));
    std::pair best{numbering, align_by(numbering, 0)};
    for (int round = 0; round < refinements; ++round) {
      Numbering next = pair_names(with_like_lines(align_by(numbering, 1)));
      if (next == numbering) {
        break;
      }
      numbering = std::move(next);
      if (std::vector<Match> matches = align_by(numbering, 0);
          matches.size() >= best.second.size()) {
        best = {numbering, std::move(matches)};
      }
    }
    return best;
  }

  void rename_newer(const Numbering& numbering) {
    const std::unordered_set<std::string> in_use(older.names.begin(), older.names.end());
    for (Line& line : newer.lines) {
      std::string text;
      std::size_t copied = 0;
      for (const NameUse use : line.uses) {
        const std::string& own = newer.names[use.name];
        const std::size_t partner = numbering[use.name];
        text.append(line.text, copied, use.offset - copied);
        text += partner < older.names.size() ? older.names[partner]
                                             : own + (in_use.contains(own) ? "_new" : "");
        copied = use.offset + own.size();
      }
      line.text = text + line.text.substr(copied);
    }
  }
};

struct Row {
  char mark = ' ';
  /// The line itself, or on a side that lacks it, the next.
  Match place;
};

std::vector<Row> rows_of(std::vector<Match> matches, Match end) {
  matches.push_back(end);
  std::vector<Row> rows;
  Match next;
  for (const Match match : matches) {
    for (; next.older < match.older; ++next.older) {
      rows.push_back({'-', next});
    }
    for (; next.newer < match.newer; ++next.newer) {
      rows.push_back({'+', next});
    }
    rows.push_back({' ', match});
    next = {match.older + 1, match.newer + 1};
  }
  rows.pop_back();
  return rows;
}

std::string format_hunk(const Sides& sides, std::span<const Row> rows) {
  const auto range = [&](const Lines& side, std::size_t first, char other_mark) {
    return fmt::format("{},{}", first < side.lines.size() ? side.lines[first].number : 0,
                       rows.size() - std::ranges::count(rows, other_mark, &Row::mark));
  };
  std::string text = fmt::format("@@ -{} +{} @@\n", range(sides.older, rows[0].place.older, '+'),
                                 range(sides.newer, rows[0].place.newer, '-'));
  for (const auto& [mark, place] : rows) {
    const Line& line =
        mark == '+' ? sides.newer.lines[place.newer] : sides.older.lines[place.older];
    text += mark + printable(line.text) + '\n';
  }
  return text;
}

}  // namespace

std::string diff_ptx(std::string_view older, std::string_view newer) {
  Sides sides{ptx::read_lines(older), ptx::read_lines(newer)};
  const auto [numbering, matches] = sides.best_pairing();
  sides.rename_newer(numbering);
  const std::vector<Row> rows = rows_of(matches, sides.end());

  std::string text;
  for (std::size_t first = 0; first < rows.size(); ++first) {
    if (rows[first].mark == ' ') {
      continue;
    }
    std::size_t last = first;
    for (std::size_t next = first; next < rows.size() && next <= last + 2 * context_lines + 1;
         ++next) {
      last = rows[next].mark == ' ' ? last : next;
    }
    const std::size_t start = first - std::min(first, context_lines);
    const std::size_t end = std::min(rows.size(), last + context_lines + 1);
    text += format_hunk(sides, std::span(rows).subspan(start, end - start));
    first = last;
  }
  return text;
}

}  // namespace kerndiff
