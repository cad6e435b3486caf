#include "harness/judge/matching.hpp"

#include <cstdint>

namespace kerndiff {
namespace {

constexpr std::size_t none = SIZE_MAX;
constexpr std::size_t least_tries = std::size_t{1} << 24;
constexpr std::size_t tries_for_each_item = 64;

class Matcher {
 public:
  Matcher(std::size_t count, const MatchRules& rules)
      : rules_(rules),
        count_(count),
        right_of_(count, none),
        left_of_(count, none),
        tries_left_(least_tries + tries_for_each_item * count) {}

  void merge() {
    for (std::size_t left = 0, right = 0; left < count_ && right < count_;) {
      if (rules_.fits(left, right)) {
        pair(left++, right++);
      } else {
        ++(rules_.precedes(left, right) ? left : right);
      }
    }
  }

  void search() {
    reached_from_.assign(count_, none);
    for (std::size_t left = 0; left < count_; ++left) {
      if (right_of_[left] == none) {
        find_partner(left);
      }
    }
  }

  Matching finish() {
    bool is_complete = true;
    for (std::size_t left = 0, right = 0; left < count_; ++left) {
      if (right_of_[left] == none) {
        while (left_of_[right] != none) {
          ++right;
        }
        pair(left, right);
        is_complete = false;
      }
    }
    return {std::move(right_of_), is_complete};
  }

 private:
  void pair(std::size_t left, std::size_t right) {
    right_of_[left] = right;
    left_of_[right] = left;
  }

  /// The first item on the right that `left` precedes.
  std::size_t place_of(std::size_t left) const {
    std::size_t low = 0;
    for (std::size_t high = count_; low < high;) {
      const std::size_t middle = low + (high - low) / 2;
      if (rules_.precedes(left, middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /// Breadth first, for a chain of pairs that can each move on. What a fruitless search has reached
  /// is of no use to a later one, and stays marked.
  void find_partner(std::size_t start) {
    std::vector<std::size_t> reached;
    std::size_t free = reach_from(start, reached);
    for (std::size_t next = 0; free == none && next < reached.size(); ++next) {
      free = reach_from(left_of_[reached[next]], reached);
    }
    for (std::size_t right = free; right != none;) {
      const std::size_t left = reached_from_[right];
      const std::size_t released = right_of_[left];
      pair(left, right);
      right = released;
    }
    for (std::size_t index = 0; free != none && index < reached.size(); ++index) {
      reached_from_[reached[index]] = none;
    }
  }

  /// Adds the items that fit `left`, up to the first that is free, which it returns.
  std::size_t reach_from(std::size_t left, std::vector<std::size_t>& reached) {
    const std::size_t place = place_of(left);
    for (const bool upward : {true, false}) {
      // Counting down from zero wraps, and so ends the loop.
      for (std::size_t right = upward ? place : place - 1;
           right < count_ && tries_left_ > 0 && rules_.is_near(left, right);
           right = upward ? right + 1 : right - 1) {
        --tries_left_;
        if (reached_from_[right] == none && rules_.fits(left, right)) {
          reached_from_[right] = left;
          reached.push_back(right);
          if (left_of_[right] == none) {
            return right;
          }
        }
      }
    }
    return none;
  }

  const MatchRules& rules_;
  std::size_t count_;
  std::vector<std::size_t> right_of_;
  std::vector<std::size_t> left_of_;
  /// For each item on the right.
  std::vector<std::size_t> reached_from_;
  std::size_t tries_left_;
};

}  // namespace

Matching match_sorted(std::size_t count, const MatchRules& rules) {
  Matcher matcher(count, rules);
  matcher.merge();
  if (rules.is_near) {
    matcher.search();
  }
  return matcher.finish();
}

}  // namespace kerndiff
