#pragma once

// Which bytes of global memory the turns in progress have used. A turn claims bytes before it
// touches them, so no two host threads ever race, and what a turn wrote can be put back.

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

namespace kerndiff::emulator {

/// Turns can share bytes that all of them read, or that all of them update. An update is an atomic
/// whose result is unused, and so can be applied later.
enum class Use { read, write, update };

/// Some of the bytes of one page of host memory.
struct PageBytes {
  static constexpr std::size_t line_size = 64;
  static constexpr std::size_t lines = 16;
  static constexpr std::size_t page_size = line_size * lines;

  /// One bit for each byte.
  using Bits = std::array<std::uint64_t, lines>;

  /// The bytes must lie within the page.
  void insert(std::size_t offset, std::size_t size);
  bool overlaps(const Bits& other) const;
  bool is_within(const Bits& other) const;
  void clear();

  std::uintptr_t page = 0;
  Bits bits{};
  /// One bit for each line that is not empty.
  std::uint32_t used_lines = 0;
};

/// What one turn has claimed of one page. Only that turn changes it.
struct Claim {
  std::uintptr_t page = 0;
  std::uint64_t turn = 0;
  Claim* next = nullptr;
  std::array<PageBytes::Bits, 3> by_use{};

  const PageBytes::Bits& operator[](Use use) const { return by_use[static_cast<std::size_t>(use)]; }
};

/// The claims of all turns, hashed by page.
class ClaimTable {
 public:
  explicit ClaimTable(std::size_t expected_bytes);

 private:
  friend class Claims;

  struct Bucket {
    void lock();
    void unlock() { is_locked.store(false, std::memory_order_release); }

    std::atomic<bool> is_locked = false;
    Claim* first = nullptr;
  };

  Bucket& bucket_of(std::uintptr_t page);

  std::vector<Bucket> buckets_;
};

/// The claims of one turn, with the bytes that its writes replaced.
class Claims {
 public:
  /// `oldest` is the number of the earliest turn whose claims still count.
  Claims(ClaimTable& table, const std::atomic<std::uint64_t>& oldest)
      : table_(table), oldest_(oldest) {}
  Claims(const Claims&) = delete;
  Claims& operator=(const Claims&) = delete;
  ~Claims() { release(); }

  /// False if another turn is in the way. While the turn `is_speculative`, so are its own updates,
  /// which have not been applied, and the bytes of a write are saved.
  bool try_claim(std::uint64_t turn, const PageBytes& bytes, Use use, bool is_speculative);

  void undo_writes();
  void release();
  std::size_t bytes_kept() const;

 private:
  struct SavedLine {
    std::byte* start;
    std::uint64_t bits;
    std::array<std::byte, PageBytes::line_size> bytes;
  };

  Claim& add_claim(ClaimTable::Bucket& bucket, std::uint64_t turn, std::uintptr_t page);
  void save(const PageBytes& bytes, const PageBytes::Bits& saved_before);

  ClaimTable& table_;
  const std::atomic<std::uint64_t>& oldest_;
  /// The first `claims_used_` are in the table.
  std::deque<Claim> claims_;
  std::size_t claims_used_ = 0;
  /// Spares the lock when bytes are used again.
  std::array<const Claim*, 256> recent_{};
  std::vector<SavedLine> saved_;
};

}  // namespace kerndiff::emulator
