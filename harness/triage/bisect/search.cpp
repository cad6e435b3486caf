#include "harness/triage/bisect/search.hpp"

#include <deque>
#include <numeric>

namespace kerndiff {

Edge narrow_edge(Edge ends, const std::function<Likeness(std::size_t)>& likeness_of) {
  std::vector<std::size_t> open(ends.after - ends.before - 1);
  std::iota(open.begin(), open.end(), ends.before + 1);
  while (!open.empty()) {
    const auto middle = open.begin() + std::ssize(open) / 2;
    switch (likeness_of(*middle)) {
      case Likeness::before:
        ends.before = *middle;
        open.erase(open.begin(), middle + 1);
        break;
      case Likeness::after:
        ends.after = *middle;
        open.erase(middle, open.end());
        break;
      case Likeness::neither:
        open.erase(middle);
    }
  }
  return ends;
}

std::vector<std::size_t> scan_order(Edge ends) {
  std::vector<std::size_t> order;
  for (std::deque<Edge> gaps{ends}; !gaps.empty(); gaps.pop_front()) {
    if (const Edge gap = gaps.front(); gap.after - gap.before > 1) {
      order.push_back(std::midpoint(gap.before, gap.after));
      gaps.insert(gaps.end(), {{gap.before, order.back()}, {order.back(), gap.after}});
    }
  }
  return order;
}

}  // namespace kerndiff
