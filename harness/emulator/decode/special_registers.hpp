#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "harness/emulator/machine/clusters.hpp"

namespace kerndiff::emulator {

struct SpecialRegister {
  std::string_view name;
  Preset::Varies varies;
  Word (*value)(const LaunchShape&, std::uint64_t index);
};

namespace special {

template <Dimensions LaunchShape::* level, Word Dimensions::* axis>
Word extent(const LaunchShape& shape, std::uint64_t) {
  return shape.*level.*axis;
}

template <Dimensions LaunchShape::* level, Word Dimensions::* axis>
Word coordinate(const LaunchShape& shape, std::uint64_t index) {
  return (shape.*level).coordinates(index).*axis;
}

template <Word value>
Word always(const LaunchShape&, std::uint64_t) {
  return value;
}

inline Word lane(const LaunchShape&, std::uint64_t thread) {
  return thread % warp_size;
}

inline Word warp(const LaunchShape&, std::uint64_t thread) {
  return static_cast<Word>(thread / warp_size);
}

template <bool below, bool own, bool above>
Word lane_mask(const LaunchShape&, std::uint64_t thread) {
  const Word bit = Word{1} << (thread % warp_size);
  return (below ? bit - 1 : 0) | (own ? bit : 0) | (above ? ~(bit | (bit - 1)) : 0);
}

inline Word dynamic_shared_bytes(const LaunchShape& shape, std::uint64_t) {
  return shape.dynamic_shared_bytes;
}

template <Dimensions (*of_block)(const LaunchShape&, std::uint64_t), Word Dimensions::* axis>
Word cluster_coordinate(const LaunchShape& shape, std::uint64_t block) {
  return of_block(shape, block).*axis;
}

template <Word Dimensions::* axis>
Word cluster_count(const LaunchShape& shape, std::uint64_t) {
  return clusters_in(shape).*axis;
}

inline Word cluster_size(const LaunchShape& shape, std::uint64_t) {
  return static_cast<Word>(shape.cluster.volume());
}

inline Word is_cluster_explicit(const LaunchShape& shape, std::uint64_t) {
  return shape.is_cluster_explicit ? 1 : 0;
}

template <unsigned shift>
Word grid_workspace(const LaunchShape& shape, std::uint64_t) {
  return static_cast<Word>(shape.grid_workspace >> shift);
}

using enum Preset::Varies;

inline constexpr auto registers = std::to_array<SpecialRegister>({
    {"%tid.x", by_thread, coordinate<&LaunchShape::block, &Dimensions::x>},
    {"%tid.y", by_thread, coordinate<&LaunchShape::block, &Dimensions::y>},
    {"%tid.z", by_thread, coordinate<&LaunchShape::block, &Dimensions::z>},
    {"%ctaid.x", by_block, coordinate<&LaunchShape::grid, &Dimensions::x>},
    {"%ctaid.y", by_block, coordinate<&LaunchShape::grid, &Dimensions::y>},
    {"%ctaid.z", by_block, coordinate<&LaunchShape::grid, &Dimensions::z>},
    {"%ntid.x", never, extent<&LaunchShape::block, &Dimensions::x>},
    {"%ntid.y", never, extent<&LaunchShape::block, &Dimensions::y>},
    {"%ntid.z", never, extent<&LaunchShape::block, &Dimensions::z>},
    {"%nctaid.x", never, extent<&LaunchShape::grid, &Dimensions::x>},
    {"%nctaid.y", never, extent<&LaunchShape::grid, &Dimensions::y>},
    {"%nctaid.z", never, extent<&LaunchShape::grid, &Dimensions::z>},
    {"%clusterid.x", by_block, cluster_coordinate<cluster_of, &Dimensions::x>},
    {"%clusterid.y", by_block, cluster_coordinate<cluster_of, &Dimensions::y>},
    {"%clusterid.z", by_block, cluster_coordinate<cluster_of, &Dimensions::z>},
    {"%cluster_ctaid.x", by_block, cluster_coordinate<place_in_cluster, &Dimensions::x>},
    {"%cluster_ctaid.y", by_block, cluster_coordinate<place_in_cluster, &Dimensions::y>},
    {"%cluster_ctaid.z", by_block, cluster_coordinate<place_in_cluster, &Dimensions::z>},
    {"%nclusterid.x", never, cluster_count<&Dimensions::x>},
    {"%nclusterid.y", never, cluster_count<&Dimensions::y>},
    {"%nclusterid.z", never, cluster_count<&Dimensions::z>},
    {"%cluster_nctaid.x", never, extent<&LaunchShape::cluster, &Dimensions::x>},
    {"%cluster_nctaid.y", never, extent<&LaunchShape::cluster, &Dimensions::y>},
    {"%cluster_nctaid.z", never, extent<&LaunchShape::cluster, &Dimensions::z>},
    {"%cluster_ctarank", by_block, rank_in_cluster},
    {"%cluster_nctarank", never, cluster_size},
    {"%is_explicit_cluster", never, is_cluster_explicit},
    {"%laneid", by_thread, lane},
    {"%warpid", by_thread, warp},
    {"%lanemask_lt", by_thread, lane_mask<true, false, false>},
    {"%lanemask_le", by_thread, lane_mask<true, true, false>},
    {"%lanemask_eq", by_thread, lane_mask<false, true, false>},
    {"%lanemask_ge", by_thread, lane_mask<false, true, true>},
    {"%lanemask_gt", by_thread, lane_mask<false, false, true>},
    {"%nwarpid", never, always<max_block_warps>},
    {"%smid", never, always<0>},
    {"%nsmid", never, always<1>},
    {"%dynamic_smem_size", never, dynamic_shared_bytes},
    {"%envreg1", never, grid_workspace<32>},
    {"%envreg2", never, grid_workspace<0>},
});

/// These count the steps that have been executed.
inline constexpr auto clocks = std::to_array<std::string_view>(
    {"%clock", "%clock_hi", "%clock64", "%globaltimer", "%globaltimer_lo", "%globaltimer_hi"});

/// How the names of the other special registers start.
inline constexpr auto unmodelled = std::to_array<std::string_view>(
    {"%tid", "%ntid", "%ctaid", "%nctaid", "%envreg", "%pm", "%cluster", "%ncluster",
     "%is_explicit_cluster", "%aggr_smem", "%reserved_smem", "%current_graph"});

}  // namespace special
}  // namespace kerndiff::emulator
