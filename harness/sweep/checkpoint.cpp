#include "harness/sweep/checkpoint.hpp"

#include "harness/support/file_digest.hpp"
#include "harness/support/interrupt.hpp"
#include "harness/support/stored.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

using Saved = std::pair<std::vector<std::uint64_t>, SweepFigures>;

std::string name_sweep(const SweepPlan& plan) {
  std::string name = program_digest();
  for (const SweepSubject& subject : plan.subjects) {
    const ResultKey key = key_of(plan.test_case, subject.cell->setting);
    name += fmt::format("\n{} {} {} {} {} {} {} {}", key.case_name, key.option_set, key.toolkit,
                        key.driver, key.device, key.arch, name_of(key.route),
                        subject.verdict ? "" : plan.programs[subject.program].identity);
  }
  return digest(name);
}

}  // namespace

void LaneCheckpoint::add(std::uint64_t turn, const SweepFigures& figures) {
  turns_.push_back(turn);
  const Clock::time_point now = Clock::now();
  const Clock::duration interval = std::clamp<Clock::duration>((now - start_) / 10, 500ms, 30s);
  if (!file_.empty() && now - saved_ >= interval) {
    throw_if_interrupted();
    store_value(file_, Saved{turns_, figures});
    saved_ = now;
  }
}

SweepCheckpoints::SweepCheckpoints(const Path& root, const SweepPlan& plan, SweepFigures& figures)
    : is_done_(plan.chunk_count()) {
  if (root.empty() || is_done_.size() < 2) {
    return;
  }
  folder_ = root / name_sweep(plan);
  for (const Path& file : find_paths(folder_, "[0-9]*")) {
    next_lane_ = std::max<unsigned>(next_lane_, std::stoi(file.filename()) + 1);
    try {
      const auto [turns, kept] = load_value<Saved>(file);
      figures.merge(kept);
      std::ranges::for_each(turns, [&](std::uint64_t turn) { is_done_.at(turn) = true; });
      turns_done_ += turns.size();
    } catch (const Error&) {
      // A power cut can leave one empty. Its turns are taken again.
      fs::remove(file);
    }
  }
}

LaneCheckpoint SweepCheckpoints::for_new_lane() {
  return LaneCheckpoint(folder_.empty() ? Path() : folder_ / std::to_string(next_lane_++));
}

void SweepCheckpoints::remove() const {
  if (!folder_.empty()) {
    fs::remove_all(folder_);
  }
}

}  // namespace kerndiff
