#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "harness/sweep/chunk_judge.hpp"

namespace kerndiff {

struct BlockScan;

/// Where a chunk lies in a sweep.
struct ChunkPlace {
  /// The number of its first input.
  std::uint64_t first = 0;
  std::size_t count = 0;
  /// The same in the order in which chunks are taken, which settles ties.
  std::uint64_t turn = 0;
};

/// A result that is kept for the report.
struct KeptResult {
  std::uint64_t number = 0;
  std::uint64_t turn = 0;
  Bits got = 0;
  Finding finding;
};

/// The mismatches of one kind.
struct Mismatches {
  std::uint64_t count = 0;
  std::optional<KeptResult> worst;
  /// Those with the lowest numbers.
  std::vector<KeptResult> first;

  void add(const KeptResult& mismatch);
  void merge(const Mismatches& other);
};

struct BoundTally {
  std::uint64_t inputs = 0;
  std::uint64_t mismatches = 0;
  UlpDistance max_ulp = 0;
  double max_error = 0;
};

/// The figures of one output over some chunks, in bounded memory. They do not depend on how the
/// chunks were shared out, as long as each tally takes its own in the order of their turns.
struct SweepTally {
  /// Steps up to this have a bar each in the histogram. Then each bar is twice as wide.
  static constexpr std::uint64_t single_bars = 8;
  /// More than a report shows, since the fast tier may rank near ties wrongly.
  static constexpr std::size_t candidates_kept = 32;
  static constexpr int lowest_exponent = -1074;

  /// One for each of the output's bounds, and one for the inputs that none covers.
  std::vector<BoundTally> bounds;
  std::uint64_t undefined = 0;
  std::uint64_t flushed = 0;
  std::array<std::uint64_t, single_bars + 62> histogram{};
  /// From the lowest exponent up. Negative where there was no input.
  std::vector<float> binades = std::vector<float>(1024 - lowest_exponent, -1);
  /// The largest errors, the largest first.
  std::vector<KeptResult> candidates;
  Mismatches certain;
  Mismatches open;
  std::uint64_t digest = 0;

  /// Takes in a chunk, and returns the positions in it of the wrong results, for `add_mismatch`. It
  /// makes the NaNs in `got` alike, and gives undefined results one value.
  std::vector<std::uint32_t> add(const ChunkJudge& judge, const ChunkPlace& place, Column got);

  /// `is_open` if another legal run of the code is right there.
  void add_mismatch(const ChunkJudge& judge, const ChunkPlace& place, std::size_t index, Bits got,
                    bool is_open);

  void merge(const SweepTally& other);

 private:
  bool add_in_bulk(const ChunkJudge& judge, const BlockScan& scan, std::size_t first,
                   std::size_t count);
  void add_one(const KeptResult& result, std::optional<int> exponent);
  void consider(const KeptResult& result);
  bool could_be_kept(double error) const;
};

}  // namespace kerndiff
