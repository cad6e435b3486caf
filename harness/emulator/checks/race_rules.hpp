#pragma once

#include <cstddef>

#include "harness/emulator/checks/shadow_memory.hpp"

namespace kerndiff::emulator {

/// One thread's access, cell by cell: holds it against each cell's history, and adds it there.
///
/// Two unordered accesses race if one changes the cell and one is plain. There are two exceptions.
/// A thread may use a value that it has stored too, or read strongly. And a plain load may guess at
/// a cell that conditional atomics change, as the first load of a compare-and-swap loop does.
class RaceRules {
 public:
  RaceRules(const HappensBefore& order, Lane lane) : RaceRules(order, lane, order.now()) {}
  /// For an earlier access that is known to race with nothing before it, and is only to be added.
  RaceRules(const HappensBefore& order, Lane lane, Time time)
      : order_(order), lane_(lane), time_(time) {}

  /// An earlier access that this one races with, if any.
  Touch rival() const { return rival_; }
  /// Whether some cell that a plain load read had been written.
  bool found_written() const { return found_written_; }
  /// The latest stamp that a strong access found.
  Time stamp_found() const { return stamp_found_; }

  void load(ShadowPage& page, std::size_t cell, Touch::Kind kind) {
    const Contention* const contention = page.find_contention(cell);
    check_against_store(page.store(cell), contention);
    if (contention != nullptr &&
        (!contention->is_guessed_at || kind != Touch::Kind::possible_guess)) {
      check_against_strong_writes(*contention);
    }
    found_written_ |= is_written(page, cell);
    add_read(page, cell, touch(kind));
  }

  void store(ShadowPage& page, std::size_t cell) {
    check(page.store(cell));
    if (ShadowPage::Reads* const reads = page.find_reads(cell)) {
      check((*reads)[0]);
      check((*reads)[1]);
      *reads = {};
    }
    if (Contention* const contention = page.find_contention(cell)) {
      check_against_strong_writes(*contention);
      *contention = {};
    }
    page.set_store(cell, touch(Touch::Kind::store));
  }

  /// A plain store of the value that is there already.
  void store_again(ShadowPage& page, std::size_t cell);

  void read_strongly(ShadowPage& page, std::size_t cell);
  /// An atomic that came to a read. It still hands over what its thread has published.
  void update_in_vain(ShadowPage& page, std::size_t cell, const AtomicUpdate& update, Time stamp);
  void write_strongly(ShadowPage& page, std::size_t cell, const AtomicUpdate& update, Time stamp);
  /// A strong store of the value that is there already.
  void write_strongly_again(ShadowPage& page, std::size_t cell, Time stamp);

 private:
  static bool is_written(ShadowPage& page, std::size_t cell) {
    const Contention* const contention = page.find_contention(cell);
    return page.store(cell) ||
           (contention != nullptr && (contention->writes[0] || contention->is_rewritten));
  }

  void add_read(ShadowPage& page, std::size_t cell, Touch read) const {
    ShadowPage::Reads& reads = page.reads(cell);
    reads[is_ordered(reads[0]) ? 0 : 1] = read;
  }

  Touch touch(Touch::Kind kind) const { return {time_, lane_, kind}; }

  bool is_ordered(Touch earlier) const {
    return !earlier || order_.orders(earlier.time(), earlier.lane(), lane_);
  }

  void check(Touch earlier) {
    if (!is_ordered(earlier)) {
      rival_ = earlier;
    }
  }

  void check_against_store(Touch store, const Contention* contention) {
    if (store.kind() == Touch::Kind::store && !is_ordered(store) &&
        (contention == nullptr || !follows_witness(*contention, store))) {
      rival_ = store;
    }
  }

  void check_against_strong_writes(const Contention& contention);
  bool follows_witness(const Contention& contention, Touch write) const;
  void become_witness(Contention& contention) const;

  const HappensBefore& order_;
  Lane lane_;
  Time time_;
  Touch rival_;
  bool found_written_ = false;
  Time stamp_found_ = no_time;
};

}  // namespace kerndiff::emulator
