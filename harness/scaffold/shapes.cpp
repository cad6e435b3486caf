#include "harness/scaffold/shapes.hpp"

#include <algorithm>
#include <numeric>

namespace kerndiff {
namespace {

/// More would only make a trial slow.
constexpr std::uint64_t most_blocks = 1 << 20;

class GridList {
 public:
  /// Enough tiles to cover the extents.
  void cover(const std::array<std::uint64_t, 3>& extents, const Dimensions& tile) {
    Dimensions grid{};
    for (std::size_t axis = 0; axis < grid.size(); ++axis) {
      const std::uint64_t extent =
          std::clamp<std::uint64_t>(extents[axis], 1, most_blocks * tile[axis]);
      grid[axis] = static_cast<std::uint32_t>((extent + tile[axis] - 1) / tile[axis]);
    }
    if (std::ranges::count(grids, grid) == 0 && (grids.empty() || volume_of(grid) <= most_blocks)) {
      grids.push_back(grid);
    }
  }

  std::vector<Dimensions> grids;
};

void add_rows(GridList& list, const std::vector<std::uint64_t>& sizes, const Dimensions& block) {
  constexpr std::uint32_t warp_size = 32;
  const auto threads = static_cast<std::uint32_t>(volume_of(block));
  std::uint64_t product = 1;
  for (const std::uint64_t size : sizes) {
    product = std::min(product * std::min(size, most_blocks << 10), most_blocks << 10);
    list.cover({product, 1, 1}, {threads, 1, 1});
  }
  std::ranges::reverse(list.grids);
  // A warp or a block for each row of a batch.
  for (const std::uint32_t rows : {std::max(1U, threads / warp_size), 1U}) {
    if (sizes.size() > 2) {
      list.cover({std::min(sizes[0], most_blocks) * std::min(sizes[1], most_blocks), 1, 1},
                 {rows, 1, 1});
    }
  }
  // A row for each thread, each line of threads, each warp or each block.
  for (std::size_t index = 0; index < std::min<std::size_t>(sizes.size(), 3); ++index) {
    list.cover({sizes[index], 1, 1}, {block[0], 1, 1});
    if (sizes.size() > 1) {
      for (const std::uint32_t rows : {block[1], std::max(1U, threads / warp_size), 1U}) {
        list.cover({sizes[index], 1, 1}, {rows, 1, 1});
      }
    }
  }
}

std::vector<Dimensions> tiles_for(const Dimensions& block, bool tiled) {
  if (tiled) {
    return {{block[0], block[0], 1}, {32, 32, 1}, {64, 64, 1}, {128, 128, 1}};
  }
  return block[1] == 1 ? std::vector<Dimensions>{block, {1, block[0], 1}, {1, 1, 1}}
                       : std::vector{block};
}

}  // namespace

std::vector<Dimensions> blocks_to_try(const Subject& subject) {
  const PtxSurvey& survey = subject.survey;
  if (const auto given =
          subject.overrides.block ? subject.overrides.block : survey.required_block) {
    return {*given};
  }
  const std::array<std::vector<Dimensions>, 4> by_axes{
      {{{1, 1, 1}},
       {{256, 1, 1}, {128, 1, 1}, {64, 1, 1}, {512, 1, 1}, {1024, 1, 1}, {32, 1, 1}},
       {{16, 16, 1}, {32, 8, 1}, {32, 32, 1}, {8, 8, 1}, {32, 4, 1}, {4, 4, 1}},
       {{8, 8, 4}, {8, 8, 8}, {4, 4, 4}, {2, 2, 2}}}};
  std::vector<Dimensions> blocks = by_axes[survey.thread_axes];
  if (survey.thread_axes == 3 && survey.block_axes < 3) {
    // Cooperative groups read all three axes for a thread's rank, even in a flat block.
    blocks.insert(blocks.begin(), by_axes[1].begin(), by_axes[1].begin() + 2);
  }
  if (const std::uint32_t most = survey.most_threads; most != 0 && survey.thread_axes > 0) {
    // A kernel is usually written for just as many threads as it allows.
    std::vector<Dimensions> full;
    std::ranges::copy_if(blocks, std::back_inserter(full),
                         [&](const Dimensions& block) { return volume_of(block) == most; });
    std::erase_if(blocks, [&](const Dimensions& block) { return volume_of(block) >= most; });
    if (full.empty()) {
      const std::uint32_t width = survey.thread_axes == 1 ? most : std::gcd(most, 32U);
      full.push_back({width, most / width, 1});
    }
    blocks.insert(blocks.begin(), full.begin(), full.end());
  }
  return blocks;
}

std::vector<Dimensions> grids_to_try(const Subject& subject, const Sizes& sizes,
                                     const Dimensions& block, bool tiled) {
  const std::size_t axes = subject.survey.block_axes;
  std::vector<std::uint64_t> values;
  std::ranges::transform(sizes, std::back_inserter(values), &Quantity::value);
  if (values.empty() && subject.overrides.count) {
    values.push_back(*subject.overrides.count);
  }
  if (subject.overrides.grid || axes == 0 || values.empty()) {
    constexpr auto few = std::to_array<Dimensions>({{1, 1, 1}, {4, 1, 1}, {2, 2, 1}, {2, 2, 2}});
    return tiled ? std::vector<Dimensions>{}
                 : std::vector{subject.overrides.grid.value_or(few[axes])};
  }
  GridList list;
  if (axes == 1 && tiled) {
    list.cover({values[0], 1, 1}, {2 * block[0], 1, 1});
    list.cover({values[0], 1, 1}, {4 * block[0], 1, 1});
  } else if (axes == 1) {
    add_rows(list, values, block);
  } else {
    values.resize(std::clamp<std::size_t>(values.size(), axes, 3), values.back());
    for (const Dimensions& tile : tiles_for(block, tiled)) {
      std::ranges::sort(values);
      do {
        list.cover({values[0], values[1], axes == 3 ? values[2] : 1}, tile);
      } while (std::ranges::next_permutation(values).found);
    }
  }
  return list.grids;
}

}  // namespace kerndiff
