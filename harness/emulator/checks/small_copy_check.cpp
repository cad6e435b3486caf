#include "harness/emulator/checks/small_copy_check.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "harness/emulator/machine/access.hpp"

namespace kerndiff::emulator {

void SmallCopyCheck::loaded(const Accesses& accesses, const Load&) {
  if (words_.empty() || accesses.space != Space::shared) {
    return;
  }
  accesses.lanes.for_each([&](Lane lane) {
    const std::size_t first = batch_.shared_index(accesses.region.data) + accesses.offset_of(lane);
    const std::size_t end = std::min((first + accesses.size - 1) / sizeof(Word) + 1, words_.size());
    for (std::size_t word = first / sizeof(Word); word < end && !is_done(); ++word) {
      const auto [issuer, number] = words_[word];
      if (number > threads_[issuer].ended) {
        batch_.note_hazard(lane, fmt::format("a read from {}, does not wait for the cp.async of {}",
                                             describe_access(batch_, accesses, lane),
                                             batch_.describe_thread(issuer)));
      }
    }
  });
}

void SmallCopyCheck::small_copy_started(Lane lane, const std::byte* destination,
                                        std::size_t bytes) {
  if (words_.empty()) {
    threads_.assign(batch_.registers.lanes(), {});
  }
  const std::size_t first = batch_.shared_index(destination) / sizeof(Word);
  words_.resize(std::max(words_.size(), first + bytes / sizeof(Word)));
  std::fill_n(&words_[first], bytes / sizeof(Word), Copy{lane, ++threads_[lane].started});
}

void SmallCopyCheck::small_copies_committed(const ActiveLanes& lanes) {
  if (!words_.empty()) {
    lanes.for_each([&](Lane lane) { threads_[lane].groups.push_back(threads_[lane].started); });
  }
}

void SmallCopyCheck::small_copies_awaited(const ActiveLanes& lanes,
                                          std::optional<std::uint64_t> left) {
  if (words_.empty()) {
    return;
  }
  lanes.for_each([&](Lane lane) {
    auto& [started, ended, groups] = threads_[lane];
    if (!left) {
      ended = started;
      groups.clear();
    } else if (groups.size() > *left) {
      const auto kept = groups.end() - static_cast<std::ptrdiff_t>(*left);
      ended = std::max(ended, kept[-1]);
      groups.erase(groups.begin(), kept);
    }
  });
}

}  // namespace kerndiff::emulator
