#include "harness/emulator/machine/turn.hpp"

#include <algorithm>
#include <cstdio>
#include <limits>

namespace kerndiff::emulator {
namespace {

/// A launch that writes more buffers than this, as one that uses the heap does, claims all reads.
constexpr std::size_t max_written_buffers = 64;

/// A speculative turn that has kept this much waits until it is the oldest.
constexpr std::size_t max_speculative_bytes = 32 << 20;

}  // namespace

WrittenBuffers::Range WrittenBuffers::range_of(const Region& region) {
  const auto first = reinterpret_cast<std::uintptr_t>(region.data);
  return {first, first + region.size};
}

void WrittenBuffers::insert(const Region& region) {
  ranges_.push_back(range_of(region));
  if (ranges_.size() > max_written_buffers) {
    ranges_.assign(1, {0, std::numeric_limits<std::uintptr_t>::max()});
  }
}

bool WrittenBuffers::contains(const Region& region) const {
  return std::ranges::any_of(ranges_, [asked = range_of(region)](const Range& range) {
    return range.first <= asked.first && asked.end <= range.end;
  });
}

bool WrittenBuffers::overlaps(const Region& region) const {
  return std::ranges::any_of(ranges_, [asked = range_of(region)](const Range& range) {
    return range.first < asked.end && asked.first < range.end;
  });
}

std::size_t WrittenBuffers::bytes() const {
  std::size_t sum = 0;
  for (const Range& range : ranges_) {
    sum += range.end - range.first;
  }
  return sum;
}

Turn::Turn(Progress& progress, Relay& relay, ClaimTable& table)
    : progress_(progress), relay_(&relay), claims_(std::in_place, table, relay.oldest()) {}

void Turn::start(Stretch batches) {
  batches_ = batches;
  state_ = State::speculative;
}

void Turn::finish() {
  relay_->finish_turn(batches_);
  claims_->release();
}

void Turn::abandon() {
  claims_->undo_writes();
  relay_->abandon_turn();
}

void Turn::poll() {
  if (!is_speculative()) {
    return;
  }
  const std::size_t kept =
      claims_->bytes_kept() + updates_.size() * sizeof(DeferredUpdate) + output_.size();
  if (relay_->is_cancelled() || relay_->oldest() == batches_.first ||
      kept > max_speculative_bytes) {
    wait_until_oldest();
  }
}

void Turn::wait_until_oldest() {
  if (!is_speculative()) {
    return;
  }
  relay_->wait_until_oldest(batches_);
  state_ = State::oldest;
  for (const DeferredUpdate& deferred : updates_) {
    (*deferred.update)(deferred.place, deferred.operand);
  }
  updates_.clear();
  if (!output_.empty()) {
    print(output_);
    output_.clear();
  }
}

void Turn::go_alone() {
  wait_until_oldest();
  if (state_ == State::oldest) {
    relay_->cancel_later_turns();
    state_ = State::alone;
  }
}

bool Turn::prepare(const Region& region, Use use) {
  poll();
  if (use != Use::read && !progress_.written.contains(region)) {
    // Later turns may have read it without claims.
    go_alone();
    progress_.written.insert(region);
  }
  return state_ != State::alone && progress_.written.overlaps(region);
}

void Turn::claim(const std::byte* place, std::size_t size, Use use) {
  want(place, size, use);
  claim_wanted(use);
}

void Turn::claim(const Places& places, std::size_t size, Use use) {
  const LaneOffsets offsets = places.offsets;
  std::size_t first = offsets[places.lanes.leader()];
  std::size_t end = first;
  const auto extend = [&](std::size_t offset, std::size_t bytes) {
    if (offset < first || offset > end) {
      want(places.base + first, end - first, use);
      first = offset;
      end = offset;
    }
    end = std::max(end, offset + bytes);
  };
  for_each_piece(
      places.lanes.view(), offsets, static_cast<Word>(size), [&](std::size_t, auto each_piece) {
        each_piece([&](Word offset, Lane, std::size_t lanes) { extend(offset, size * lanes); });
      });
  want(places.base + first, end - first, use);
  claim_wanted(use);
}

void Turn::want(const std::byte* first, std::size_t size, Use use) {
  for (auto address = reinterpret_cast<std::uintptr_t>(first); size > 0;) {
    if (address / PageBytes::page_size != wanted_.page) {
      claim_wanted(use);
      wanted_.page = address / PageBytes::page_size;
    }
    const std::size_t offset = address % PageBytes::page_size;
    const std::size_t count = std::min(size, PageBytes::page_size - offset);
    wanted_.insert(offset, count);
    address += count;
    size -= count;
  }
}

void Turn::claim_wanted(Use use) {
  while (wanted_.used_lines != 0 && state_ != State::alone &&
         !claims_->try_claim(batches_.first, wanted_, use, is_speculative())) {
    if (is_speculative()) {
      wait_until_oldest();
    } else {
      go_alone();
    }
  }
  wanted_.clear();
}

void Turn::defer(const Update& update, std::byte* place, std::uint64_t operand) {
  updates_.push_back({&update, place, operand});
}

void Turn::print(std::string_view text) {
  if (is_speculative()) {
    output_ += text;
  } else {
    std::fwrite(text.data(), 1, text.size(), stdout);
  }
}

std::uint64_t Turn::earlier_steps() {
  wait_until_oldest();
  return progress_.steps;
}

}  // namespace kerndiff::emulator
