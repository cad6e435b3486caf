#include "reference/worker/terms.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "reference/shim/runtime.hpp"

namespace kerndiff {
namespace {

/// The terms behind each place that has been added to. A block often adds up in shared memory, and
/// then adds or stores that total to the buffer. Such a total is known by its value.
class Ledger {
 public:
  Ledger(std::span<const char> buffer, ScalarType type) : buffer_(buffer), type_(type) {}

  bool is_for(std::span<const char> buffer) const { return buffer.data() == buffer_.data(); }

  void note(const char* address, const char* before, const char* term, const char* after,
            std::size_t size) {
    for (std::size_t offset = 0; offset + size_of(type_) <= size; offset += size_of(type_)) {
      note(address + offset, read(before + offset), read(term + offset), read(after + offset));
    }
  }

  SumBounds bounds(std::uint64_t ulp) const {
    SumBounds bounds;
    bool has_terms = false;
    for (std::size_t offset = 0; offset < buffer_.size(); offset += size_of(type_)) {
      const Bits value = read(&buffer_[offset]);
      const auto own = places_.find(&buffer_[offset]);
      const TermTally* terms = own != places_.end() && own->second.value == value
                                   ? &own->second.terms
                                   : partial_sum(value);
      has_terms = has_terms || terms != nullptr;
      bounds.append(terms != nullptr ? *terms : TermTally{}, type_, ulp, value);
    }
    return has_terms ? bounds : SumBounds{};
  }

 private:
  struct Place {
    Bits value = 0;
    TermTally terms;
  };

  Bits read(const char* address) const {
    Bits bits = 0;
    std::memcpy(&bits, address, size_of(type_));
    return bits;
  }

  const TermTally* partial_sum(Bits value) const {
    const auto found = partial_sums_.find(value);
    return found == partial_sums_.end() ? nullptr : &found->second;
  }

  void add(TermTally& terms, Bits term, bool is_in_buffer) const {
    if (const TermTally* partial = is_in_buffer ? partial_sum(term) : nullptr) {
      terms.add(*partial);
    } else {
      terms.add(to_double(type_, term));
    }
  }

  void note(const char* address, Bits before, Bits term, Bits after) {
    const bool is_in_buffer =
        std::less_equal{}(buffer_.data(), address) && std::less{}(address, &buffer_.back());
    Place& place = places_[address];
    if (place.value != before) {
      // It starts anew, from an input or a plain store.
      place.terms = {};
      add(place.terms, before, is_in_buffer);
    } else if (!is_in_buffer) {
      partial_sums_.erase(before);
    }
    add(place.terms, term, is_in_buffer);
    place.value = after;
    if (!is_in_buffer && after != 0) {
      partial_sums_[after] = place.terms;
    }
  }

  std::span<const char> buffer_;
  ScalarType type_;
  std::unordered_map<const char*, Place> places_;
  /// What places outside the buffer have added up to, by value.
  std::unordered_map<Bits, TermTally> partial_sums_;
};

std::vector<Ledger> ledgers;

}  // namespace

void follow_terms(std::span<const char> buffer, ScalarType type) {
  ledgers.emplace_back(buffer, type);
}

SumBounds bounds_of_sums(std::span<const char> buffer, std::uint64_t ulp) {
  return std::ranges::find_if(ledgers, [&](const Ledger& one) { return one.is_for(buffer); })
      ->bounds(ulp);
}

void runtime::note_addition(const void* address, const void* before, const void* term,
                            const void* after, unsigned long size) {
  const auto bytes = [](const void* start) { return static_cast<const char*>(start); };
  for (Ledger& ledger : ledgers) {
    ledger.note(bytes(address), bytes(before), bytes(term), bytes(after), size);
  }
}

}  // namespace kerndiff
