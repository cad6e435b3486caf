#include "harness/emulator/checks/race_screen.hpp"

#include <algorithm>
#include <cstring>
#include <new>

namespace kerndiff::emulator {
namespace {

// What a cell has seen. The first three are about plain accesses.
constexpr std::uint8_t used = 1;
constexpr std::uint8_t used_by_several = used << 1;
constexpr std::uint8_t stored = 4;
constexpr std::uint8_t updated = 8;
constexpr std::uint8_t ever_written = 16;

/// A thread seldom goes further back for data of its own.
constexpr std::size_t entries_searched = 12;

constexpr std::uint64_t in_each_byte = 0x0101'0101'0101'0101;

/// What an access does to each of its cells.
struct Marking {
  std::uint8_t conflicts;
  std::uint8_t adds;

  /// `T` holds one cell or several. Returns the bits that conflict.
  template <class T>
  T apply(std::uint8_t* place) const {
    constexpr auto ones = static_cast<T>(in_each_byte);
    T cells;
    std::memcpy(&cells, place, sizeof cells);
    const auto added = static_cast<T>(adds * ones);
    const auto marked = static_cast<T>(cells | added | (cells & added & (used * ones)) << 1);
    std::memcpy(place, &marked, sizeof marked);
    return static_cast<T>(cells & (conflicts * ones));
  }
};

Marking marking_for(Touch::Kind kind, bool is_covered) {
  if (kind == Touch::Kind::strong) {
    return {used, updated | ever_written};
  }
  if (kind != Touch::Kind::store) {
    return {stored | updated, used};
  }
  return is_covered ? Marking{used_by_several, stored | ever_written}
                    : Marking{used | updated, used | stored | ever_written};
}

/// Marks the cells of one access. It holds copies, which no store to a cell can alias.
struct CellMarker {
  Marking marking;
  std::uint8_t* cells;
  unsigned shift;
  std::size_t start;
  /// The cells of one lane.
  std::size_t width;
  std::uint64_t conflicts = 0;

  template <class T>
  void mark(Word offset) {
    std::uint8_t* const first = cells + ((start + offset) >> shift);
    conflicts |= marking.apply<T>(first);
    for (std::size_t part = 1; part < width; ++part) {
      conflicts |= marking.apply<T>(first + part * sizeof(T));
    }
  }

  void mark_group(Word offset, Word step, Word lanes, bool is_dense) {
    if (lanes == whole_group && is_dense) {
      return mark<std::uint64_t>(offset);
    }
    // A third thread on the same cells adds nothing.
    lanes = step == 0 && lanes == whole_group ? 0b11 : lanes;
    for_each_bit(lanes,
                 [&](Lane lane) { mark<std::uint8_t>(static_cast<Word>(offset + lane * step)); });
  }
};

/// Returns whether no cell has a conflict.
bool mark_cells(const LoggedAccess& access, Marking marking, std::uint8_t* cells, unsigned shift) {
  CellMarker marker{marking, cells, shift, access.start, access.size >> shift};
  const LaneOffsets offsets = access.offsets;
  const bool is_dense = offsets.step == access.size;
  if (is_dense && access.lanes.is_full) {
    const std::size_t groups = access.lanes.warp_count() * offsets.per_warp();
    for (const Word offset : std::span(offsets.of_warp(access.lanes.first_warp), groups)) {
      marker.mark<std::uint64_t>(offset);
    }
    return marker.conflicts == 0;
  }
  access.lanes.for_each_warp([&](std::size_t warp, Word lanes) {
    const Word* values = offsets.of_warp(warp);
    if (!offsets.step) {
      return for_each_bit(lanes, [&](Lane lane) { marker.mark<std::uint8_t>(values[lane]); });
    }
    for (; lanes != 0; lanes >>= group_size) {
      marker.mark_group(*values++, *offsets.step, lanes & whole_group, is_dense);
    }
  });
  return marker.conflicts == 0;
}

/// Whether the bytes of each of the access's lanes are among that lane's in `earlier`.
bool is_within(const LoggedAccess& access, const LoggedAccess& earlier) {
  const Lane leader = access.lanes.leader();
  if (!earlier.lanes.set.contains(leader) || access.size > earlier.size) {
    return false;
  }
  const std::size_t depth =
      access.start + access.offsets[leader] - earlier.start - earlier.offsets[leader];
  if (depth > earlier.size - access.size || !(access.lanes.set - earlier.lanes.set).empty()) {
    return false;
  }
  const Word distance = access.offsets[leader] - earlier.offsets[leader];
  Word differences = 0;
  access.lanes.for_each_warp([&](std::size_t warp, Word lanes) {
    const Word* const own = access.offsets.of_warp(warp);
    const Word* const other = earlier.offsets.of_warp(warp);
    if (access.offsets.step != earlier.offsets.step) {
      for_each_bit(lanes, [&](Lane lane) {
        lane += warp * warp_size;
        differences |= access.offsets[lane] - earlier.offsets[lane] - distance;
      });
    } else if (access.offsets.step) {
      for (std::size_t group = 0; group < warp_size / group_size; ++group) {
        const bool is_active = static_cast<std::uint8_t>(lanes >> group * group_size) != 0;
        differences |= is_active ? own[group] - other[group] - distance : 0;
      }
    } else {
      for (Lane lane = 0; lane < warp_size; ++lane) {
        differences |=
            (own[lane] - other[lane] - distance) & ((lanes & lane_bits[lane]) != 0 ? ~Word{0} : 0);
      }
    }
  });
  return differences == 0;
}

void keep_only_writes(std::uint8_t* cells, std::size_t count) {
  std::for_each_n(cells, count, [](std::uint8_t& cell) { cell &= ever_written; });
}

bool writes(Touch::Kind kind) {
  return kind == Touch::Kind::store || kind == Touch::Kind::strong;
}

}  // namespace

bool RaceScreen::admit(const LoggedAccess& access, Time batch_start) {
  if (log_bytes_ > most_log_bytes_) {
    return false;
  }
  if (!is_marked_ && writes(access.kind)) {
    is_marked_ = true;
    for (std::size_t index = 0; index < logged_; ++index) {
      // Of an earlier batch, only an entry of the same time is known to be of the same threads.
      mark(log_[index],
           find_cover(log_[index], index, std::min(batch_start, log_[index].time)) != nullptr);
    }
  }
  LoggedAccess* const cover = is_marked_ ? find_cover(access, logged_, batch_start) : nullptr;
  if (is_marked_ && !mark(access, cover != nullptr)) {
    return false;
  }
  // A loop over a thread's own data would otherwise fill the log.
  const bool is_repeat = cover != nullptr && cover->kind == Touch::Kind::store &&
                         cover->time == access.time && cover->size == access.size &&
                         (access.kind == Touch::Kind::store ? access.changed - cover->changed
                                                            : access.lanes.set - cover->changed)
                             .empty();
  if (!is_repeat) {
    append(access);
  }
  return true;
}

LoggedAccess* RaceScreen::find_cover(const LoggedAccess& access, std::size_t end,
                                     Time batch_start) {
  const std::size_t first =
      access.kind == Touch::Kind::strong ? end : end - std::min(end, entries_searched);
  for (std::size_t index = end; index > first && log_[index - 1].time >= batch_start; --index) {
    LoggedAccess& earlier = log_[index - 1];
    if (earlier.kind != Touch::Kind::strong && simd_versions<is_within>[target_](access, earlier)) {
      return &earlier;
    }
  }
  return nullptr;
}

bool RaceScreen::mark(const LoggedAccess& access, bool is_covered) {
  if (is_covered && !writes(access.kind)) {
    return true;
  }
  fit_cells_to(access.size);
  return simd_versions<mark_cells>[target_](access, marking_for(access.kind, is_covered),
                                            cells_.get(), cell_shift_);
}

void RaceScreen::fit_cells_to(std::size_t size) {
  const unsigned shift = std::min<unsigned>(cell_shift_, std::countr_zero(size));
  if (cells_ != nullptr && shift == cell_shift_) {
    return;
  }
  const unsigned finer = std::exchange(cell_shift_, shift) - shift;
  const auto coarse = std::exchange(
      cells_, decltype(cells_)(static_cast<std::uint8_t*>(std::calloc(cell_count(), 1))));
  if (cells_ == nullptr) {
    throw std::bad_alloc();
  }
  for (std::size_t cell = 0; coarse != nullptr && cell < cell_count(); ++cell) {
    cells_.get()[cell] = coarse.get()[cell >> finer];
  }
}

void RaceScreen::append(const LoggedAccess& access) {
  log_.resize(std::max(log_.size(), ++logged_));
  LoggedAccess& entry = log_[logged_ - 1];
  std::vector<Word> values = std::move(entry.values);
  entry = access;
  const Word* const first = access.offsets.of_warp(access.lanes.first_warp);
  values.assign(first, first + access.lanes.warp_count() * access.offsets.per_warp());
  entry.offsets = {values.data(), access.lanes.first_lane(), access.offsets.step};
  log_bytes_ += sizeof entry + values.size() * sizeof(Word);
  entry.values = std::move(values);
}

void RaceScreen::forget_accesses() {
  if (std::exchange(is_marked_, false) && cells_ != nullptr) {
    simd_versions<keep_only_writes>[target_](cells_.get(), cell_count());
  }
  logged_ = 0;
  log_bytes_ = 0;
}

void RaceScreen::forget_writes_too() {
  is_marked_ = false;
  forget_accesses();
  if (cells_ != nullptr) {
    std::fill_n(cells_.get(), cell_count(), 0);
  }
}

bool RaceScreen::has_written(std::size_t offset) const {
  return cells_ != nullptr && (cells_.get()[offset >> cell_shift_] & ever_written) != 0;
}

}  // namespace kerndiff::emulator
