#include "harness/emulator/machine/claims.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <thread>

#include "harness/emulator/machine/lanes.hpp"

namespace kerndiff::emulator {
namespace {

constexpr std::size_t min_buckets = 1 << 8;
constexpr std::size_t max_buckets = 1 << 15;

/// `count` is from 1 to 64.
constexpr std::uint64_t run_of_bits(std::size_t first, std::size_t count) {
  return ~std::uint64_t{0} >> (PageBytes::line_size - count) << first;
}

/// Touches no other byte of the line, which may be another turn's or outside the buffer.
void copy_marked_bytes(std::byte* to, const std::byte* from, std::uint64_t bits) {
  if (bits == ~std::uint64_t{0}) {
    std::memcpy(to, from, PageBytes::line_size);
    return;
  }
  while (bits != 0) {
    const std::size_t first = std::countr_zero(bits);
    const std::size_t count = std::countr_one(bits >> first);
    std::memcpy(to + first, from + first, count);
    bits &= ~run_of_bits(first, count);
  }
}

bool is_in_the_way(const Claim& claim, const PageBytes& bytes, Use use) {
  return bytes.overlaps(claim[Use::write]) ||
         (use != Use::read && bytes.overlaps(claim[Use::read])) ||
         (use != Use::update && bytes.overlaps(claim[Use::update]));
}

}  // namespace

void PageBytes::insert(std::size_t offset, std::size_t size) {
  while (size > 0) {
    const std::size_t count = std::min(size, line_size - offset % line_size);
    bits[offset / line_size] |= run_of_bits(offset % line_size, count);
    used_lines |= 1U << (offset / line_size);
    offset += count;
    size -= count;
  }
}

bool PageBytes::overlaps(const Bits& other) const {
  std::uint64_t common = 0;
  for_each_bit(used_lines, [&](std::size_t line) { common |= bits[line] & other[line]; });
  return common != 0;
}

bool PageBytes::is_within(const Bits& other) const {
  std::uint64_t outside = 0;
  for_each_bit(used_lines, [&](std::size_t line) { outside |= bits[line] & ~other[line]; });
  return outside == 0;
}

void PageBytes::clear() {
  for_each_bit(used_lines, [&](std::size_t line) { bits[line] = 0; });
  used_lines = 0;
}

ClaimTable::ClaimTable(std::size_t expected_bytes)
    : buckets_(std::bit_ceil(
          std::clamp(expected_bytes / PageBytes::page_size / 4, min_buckets, max_buckets))) {}

void ClaimTable::Bucket::lock() {
  while (is_locked.exchange(true, std::memory_order_acquire)) {
    std::this_thread::yield();
  }
}

/// Neighbouring pages get neighbouring buckets, and the rows of a matrix are spread out.
ClaimTable::Bucket& ClaimTable::bucket_of(std::uintptr_t page) {
  return buckets_[(page + (page >> 7) + (page >> 14)) & (buckets_.size() - 1)];
}

bool Claims::try_claim(std::uint64_t turn, const PageBytes& bytes, Use use, bool is_speculative) {
  const auto needs_own_updates = [&](const Claim& own) {
    return is_speculative && use != Use::update && bytes.overlaps(own[Use::update]);
  };
  const Claim*& recent = recent_[bytes.page % recent_.size()];
  if (recent != nullptr && recent->page == bytes.page && bytes.is_within((*recent)[use])) {
    return !needs_own_updates(*recent);
  }

  ClaimTable::Bucket& bucket = table_.bucket_of(bytes.page);
  const std::lock_guard lock(bucket);
  Claim* own = nullptr;
  for (Claim* claim = bucket.first; claim != nullptr; claim = claim->next) {
    if (claim->page != bytes.page) {
      continue;
    }
    if (claim->turn == turn) {
      own = claim;
    } else if (is_in_the_way(*claim, bytes, use) && claim->turn >= oldest_) {
      return false;
    }
  }
  if (own == nullptr) {
    own = &add_claim(bucket, turn, bytes.page);
  } else if (needs_own_updates(*own)) {
    return false;
  }
  recent = own;
  PageBytes::Bits& claimed = own->by_use[static_cast<std::size_t>(use)];
  if (use == Use::write && is_speculative) {
    save(bytes, claimed);
  }
  for_each_bit(bytes.used_lines, [&](std::size_t line) { claimed[line] |= bytes.bits[line]; });
  return true;
}

Claim& Claims::add_claim(ClaimTable::Bucket& bucket, std::uint64_t turn, std::uintptr_t page) {
  if (claims_used_ == claims_.size()) {
    claims_.emplace_back();
  }
  Claim& claim = claims_[claims_used_++];
  claim = {.page = page, .turn = turn, .next = bucket.first};
  bucket.first = &claim;
  return claim;
}

void Claims::save(const PageBytes& bytes, const PageBytes::Bits& saved_before) {
  for_each_bit(bytes.used_lines, [&](std::size_t line) {
    if (const std::uint64_t fresh = bytes.bits[line] & ~saved_before[line]; fresh != 0) {
      SavedLine& saved = saved_.emplace_back();
      saved.start = reinterpret_cast<std::byte*>(bytes.page * PageBytes::page_size +
                                                 line * PageBytes::line_size);
      saved.bits = fresh;
      copy_marked_bytes(saved.bytes.data(), saved.start, fresh);
    }
  });
}

void Claims::undo_writes() {
  for (const SavedLine& saved : saved_) {
    copy_marked_bytes(saved.start, saved.bytes.data(), saved.bits);
  }
  saved_.clear();
}

void Claims::release() {
  while (claims_used_ > 0) {
    const Claim& claim = claims_[--claims_used_];
    ClaimTable::Bucket& bucket = table_.bucket_of(claim.page);
    const std::lock_guard lock(bucket);
    Claim** link = &bucket.first;
    while (*link != &claim) {
      link = &(*link)->next;
    }
    *link = claim.next;
  }
  recent_ = {};
  saved_.clear();
}

std::size_t Claims::bytes_kept() const {
  return claims_used_ * sizeof(Claim) + saved_.size() * sizeof(SavedLine);
}

}  // namespace kerndiff::emulator
