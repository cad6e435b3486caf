#include "harness/emulator/checks/race_rules.hpp"

#include <algorithm>

namespace kerndiff::emulator {

void RaceRules::store_again(ShadowPage& page, std::size_t cell) {
  if (!is_written(page, cell)) {
    return page.set_store(cell, touch(Touch::Kind::equal_store));
  }
  const Touch store = page.store(cell);
  const Contention* const contention = page.find_contention(cell);
  if ((store.kind() == Touch::Kind::store && !is_ordered(store)) ||
      (contention != nullptr && contention->writes[0])) {
    become_witness(page.contention(cell));
  }
  add_read(page, cell, touch(Touch::Kind::equal_store));
}

void RaceRules::update_in_vain(ShadowPage& page, std::size_t cell, const AtomicUpdate& update,
                               Time stamp) {
  read_strongly(page, cell);
  Contention& contention = page.contention(cell);
  contention.stamp = std::max(contention.stamp, stamp);
  // A thread whose compare-and-swap has failed may look again with a plain load.
  contention.is_guessed_at |= update.is_compare_and_swap;
}

void RaceRules::read_strongly(ShadowPage& page, std::size_t cell) {
  Contention* const contention = page.find_contention(cell);
  check_against_store(page.store(cell), contention);
  if (contention != nullptr) {
    stamp_found_ = std::max(stamp_found_, contention->stamp);
    if (contention->writes[0]) {
      become_witness(*contention);
    }
  }
  add_read(page, cell, touch(Touch::Kind::strong));
}

void RaceRules::write_strongly(ShadowPage& page, std::size_t cell, const AtomicUpdate& update,
                               Time stamp) {
  Contention& contention = page.contention(cell);
  check(page.store(cell));
  // Where threads guess, the first of the atomics that contend has a load before it.
  const bool may_be_guessed = update.is_conditional && is_ordered(contention.writes[0]);
  if (const ShadowPage::Reads* const reads = page.find_reads(cell)) {
    for (const Touch read : *reads) {
      const bool is_guess = read.kind() == Touch::Kind::possible_guess;
      contention.is_guessed_at |= is_guess && may_be_guessed;
      if (is_guess ? !contention.is_guessed_at : read.kind() != Touch::Kind::strong) {
        check(read);
      }
    }
  }
  // A thread that gets the old value is ordered after all the writes that made it.
  if (update.returns_value) {
    contention.writes[1] = {};
  } else if (!is_ordered(contention.writes[0])) {
    contention.writes[1] = contention.writes[0];
  }
  contention.writes[0] = touch(Touch::Kind::strong);
  contention.witness_warps = 0;
  contention.witness_lanes = 0;
  stamp_found_ = std::max(stamp_found_, contention.stamp);
  contention.stamp = std::max(contention.stamp, stamp);
}

void RaceRules::write_strongly_again(ShadowPage& page, std::size_t cell, Time stamp) {
  Contention& contention = page.contention(cell);
  contention.is_rewritten = true;
  contention.stamp = std::max(contention.stamp, stamp);
  become_witness(contention);
  add_read(page, cell, touch(Touch::Kind::strong));
}

void RaceRules::check_against_strong_writes(const Contention& contention) {
  if (contention.writes[0] && !follows_witness(contention, contention.writes[0])) {
    check(contention.writes[1]);
    check(contention.writes[0]);
  }
}

bool RaceRules::follows_witness(const Contention& contention, Touch write) const {
  return order_.may_follow(write.time(), contention.witness_warps, contention.witness_lanes, lane_);
}

void RaceRules::become_witness(Contention& contention) const {
  contention.witness_warps |= Word{1} << lane_ / warp_size % max_block_warps;
  contention.witness_lanes |= Word{1} << lane_ % warp_size;
}

}  // namespace kerndiff::emulator
