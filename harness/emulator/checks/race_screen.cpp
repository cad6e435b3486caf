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

/// What an access does to each of its cells.
struct Marking {
  std::uint8_t conflicts;
  std::uint8_t adds;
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
  using Cells [[gnu::vector_size(16)]] = std::uint64_t;

  static constexpr std::uint64_t in_each_byte = 0x0101'0101'0101'0101;

  std::uint64_t adds;
  /// What the cells had seen before.
  Cells seen_by_many{};
  std::uint64_t seen = 0;

  template <class T>
  T mark(std::uint8_t* place) const {
    T cells;
    std::memcpy(&cells, place, sizeof cells);
    const auto marked = static_cast<T>(cells | adds | (cells & adds & used * in_each_byte) << 1);
    std::memcpy(place, &marked, sizeof marked);
    return cells;
  }

  template <std::size_t count>
  void mark(std::uint8_t* place) {
    if constexpr (count == 1) {
      seen |= mark<std::uint8_t>(place);
    } else if constexpr (count < sizeof(Cells)) {
      seen |= mark<std::uint64_t>(place);
    } else {
      for (std::size_t first = 0; first < count; first += sizeof(Cells)) {
        seen_by_many |= mark<Cells>(place + first);
      }
    }
  }

  bool has_seen(std::uint8_t bits) const {
    return ((seen | seen_by_many[0] | seen_by_many[1]) & bits * in_each_byte) != 0;
  }
};

/// Returns whether no cell has a conflict.
bool mark_cells(const LoggedAccess& access, Marking marking, std::uint8_t* cells, unsigned shift) {
  CellMarker marker{marking.adds * CellMarker::in_each_byte};
  const auto mark = [&marker, cells, shift, start = access.start,
                     width = access.size >> shift]<std::size_t size>(Word offset, Lane,
                                                                     PieceSize<size>) {
    std::uint8_t* const first = cells + ((start + offset) >> shift);
    marker.mark<size>(first);
    for (std::size_t part = 1; part < width; ++part) {
      marker.mark<size>(first + part * size);
    }
  };
  if (access.offsets.step != 0U) {
    for_each_piece(access.lanes, access.offsets, static_cast<Word>(access.size),
                   [&](std::size_t, auto each_piece) { each_piece(mark); });
  } else {
    for_each_piece(access.lanes, access.offsets, 0, [&](std::size_t, auto each_piece) {
      each_piece([&](Word offset, Lane lane, std::size_t lanes) {
        // A third thread on the same cells adds nothing.
        for (std::size_t count = std::min<std::size_t>(lanes, 2); count > 0; --count) {
          mark(offset, lane, PieceSize<1>{});
        }
      });
    });
  }
  return !marker.has_seen(marking.conflicts);
}

/// Whether the bytes of each of the access's lanes are among that lane's in `earlier`.
bool is_within(const LoggedAccess& access, const LoggedAccess& earlier) {
  const Lane leader = access.leader;
  if (!earlier.lanes.contains(leader) || access.size > earlier.size) {
    return false;
  }
  const std::size_t depth =
      access.start + access.offsets[leader] - earlier.start - earlier.offsets[leader];
  if (depth > earlier.size - access.size || !access.lanes.is_within(earlier.lanes)) {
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
      for (std::size_t group = 0; group < groups_in_warp; ++group) {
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
  if (log_.size() * sizeof(LoggedAccess) + pool_.bytes() > most_log_bytes_) {
    return false;
  }
  if (!is_marked_ && writes(access.kind)) {
    is_marked_ = true;
    for (std::size_t index = 0; index < log_.size(); ++index) {
      // Of an earlier batch, only an entry of the same time is known to be of the same threads.
      mark(log_[index],
           find_cover(log_[index], index, std::min(batch_start, log_[index].time)) != nullptr);
    }
  }
  LoggedAccess* const cover = is_marked_ ? find_cover(access, log_.size(), batch_start) : nullptr;
  if (is_marked_ && !mark(access, cover != nullptr)) {
    return false;
  }
  // A loop over a thread's own data would otherwise fill the log.
  const bool is_repeat =
      cover != nullptr && cover->kind == Touch::Kind::store && cover->time == access.time &&
      cover->size == access.size &&
      (access.kind == Touch::Kind::store ? access.changed : access.lanes).is_within(cover->changed);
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
  LoggedAccess& entry = log_.emplace_back(access);
  entry.lanes.words = pool_.keep(access.lanes.words);
  entry.changed.words = pool_.keep(access.changed.words);
  const std::span values(access.offsets.of_warp(access.lanes.first_warp),
                         access.lanes.words.size() * access.offsets.per_warp());
  entry.offsets.values = pool_.keep(values).data();
  entry.offsets.first_lane = access.lanes.first_warp * warp_size;
}

void RaceScreen::forget_accesses() {
  if (std::exchange(is_marked_, false) && cells_ != nullptr) {
    simd_versions<keep_only_writes>[target_](cells_.get(), cell_count());
  }
  log_.clear();
  pool_.clear();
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
