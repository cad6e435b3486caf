#include "harness/judge/arrangement.hpp"

#include <algorithm>

#include "harness/judge/distance.hpp"
#include "harness/judge/matching.hpp"
#include "harness/model/ignored.hpp"

namespace kerndiff {
namespace {

/// A buffer's records, sorted. Those that are ignored as a whole are left out.
class SortedRecords {
 public:
  SortedRecords(const Buffer& values, const BufferSpec& argument, const IgnoredBits& ignored)
      : values_(ignored.cleared_in(values)),
        length_(argument.rule.unordered_record),
        rule_(argument.rule) {
    for (std::size_t start = 0; start < values.size(); start += length_) {
      for (std::size_t index = start; index < start + length_; ++index) {
        if (!ignored.covers(index)) {
          starts_.push_back(start);
          break;
        }
      }
    }
    std::ranges::sort(starts_, [&](std::size_t one, std::size_t other) {
      const std::strong_ordering order = compare_at(one, *this, other);
      return std::is_eq(order) ? one < other : std::is_lt(order);
    });
  }

  std::size_t size() const { return starts_.size(); }
  std::size_t start(std::size_t record) const { return starts_[record]; }
  const Buffer& values() const { return values_; }

  bool precedes(std::size_t own, const SortedRecords& others, std::size_t other) const {
    return std::is_lt(compare_at(start(own), others, others.start(other)));
  }

 private:
  std::strong_ordering compare_at(std::size_t own, const SortedRecords& others,
                                  std::size_t other) const {
    std::strong_ordering order = std::strong_ordering::equal;
    for (std::size_t field = 0; field < length_ && std::is_eq(order); ++field) {
      order = key_at(own + field) <=> others.key_at(other + field);
    }
    return order;
  }

  Bits key_at(std::size_t index) const {
    const Bits bits = values_[index];
    return is_nan(values_.type, bits) && !rule_.is_exact_at(index) ? all_bits(values_.type)
                                                                   : rank_of(values_.type, bits);
  }

  Buffer values_;
  std::size_t length_;
  const Rule& rule_;
  std::vector<std::size_t> starts_;
};

void copy_record(const Buffer& source, std::size_t from, Buffer& target, std::size_t to,
                 std::size_t length) {
  const std::size_t width = size_of(source.type);
  std::copy_n(&source.bytes[from * width], length * width, &target.bytes[to * width]);
}

/// The same records with gaps between them are no match: what the reference leaves unwritten must
/// stay so, in that very place.
void restore_tail(const ExpectedBuffer& expected, const IgnoredBits& ignored, const Buffer& got,
                  std::size_t length, Buffer& arranged) {
  for (std::size_t start = 0; start < expected.unwritten.size(); start += length) {
    bool is_unwritten = true;
    for (std::size_t index = start; index < start + length; ++index) {
      is_unwritten = is_unwritten && (expected.unwritten[index] || ignored.covers(index));
    }
    if (is_unwritten) {
      copy_record(got, start, arranged, start, length);
    }
  }
}

Arrangement in_expected_order(const BufferSpec& argument, const ExpectedBuffer& expected,
                              const IgnoredBits& ignored, const Buffer& got) {
  const std::size_t length = argument.rule.unordered_record;
  const SortedRecords want(expected.values, argument, ignored);
  const SortedRecords have(got, argument, ignored);
  const auto fits_in = [&](std::size_t fields) {
    return [&, fields](std::size_t wanted, std::size_t had) {
      for (std::size_t field = 0; field < fields; ++field) {
        const std::size_t index = want.start(wanted) + field;
        const Bits bits = have.values()[have.start(had) + field];
        const Tolerance own = expected.is_written(index) ? argument.rule.tolerance : Tolerance{};
        if (argument.rule.is_exact_at(index)
                ? bits != want.values()[index]
                : !accepts(own, got.type, bits, want.values()[index], expected.exact_at(index))) {
          return false;
        }
      }
      return true;
    };
  };
  const bool order_decides = length == 1 || argument.rule.needs_equal_bits();
  const Matching matching = match_sorted(
      want.size(), {.fits = fits_in(length),
                    .precedes = [&](std::size_t wanted,
                                    std::size_t had) { return want.precedes(wanted, have, had); },
                    .is_near = order_decides ? Relation() : Relation(fits_in(1))});
  Arrangement arrangement{got, !matching.is_complete};
  for (std::size_t record = 0; record < want.size(); ++record) {
    copy_record(got, have.start(matching.partners[record]), arrangement.values, want.start(record),
                length);
  }
  if (matching.is_complete) {
    restore_tail(expected, ignored, got, length, arrangement.values);
  }
  return arrangement;
}

}  // namespace

Arrangement arrange(const BufferSpec& argument, const ExpectedBuffer& expected, Buffer got) {
  const IgnoredBits ignored(argument);
  Arrangement arrangement = argument.rule.is_unordered()
                                ? in_expected_order(argument, expected, ignored, got)
                                : Arrangement{std::move(got)};
  arrangement.values = ignored.replaced_in(std::move(arrangement.values), expected.values);
  return arrangement;
}

Buffer canonical_contents(const BufferSpec& argument, Buffer values) {
  const IgnoredBits ignored(argument);
  values = ignored.cleared_in(std::move(values));
  if (const std::size_t length = argument.rule.unordered_record; length != 0) {
    const SortedRecords records(values, argument, ignored);
    values = Buffer::filled(values.type, records.size() * length);
    for (std::size_t record = 0; record < records.size(); ++record) {
      copy_record(records.values(), records.start(record), values, record * length, length);
    }
  }
  for (std::size_t index = 0; is_float(values.type) && index < values.size(); ++index) {
    if (is_nan(values.type, values[index]) && !argument.rule.is_exact_at(index)) {
      values.set(index, all_bits(values.type));
    }
  }
  return values;
}

}  // namespace kerndiff
