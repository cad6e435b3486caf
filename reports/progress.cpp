#include "reports/progress.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::string_view clear_line = "\r\x1b[K";
constexpr std::size_t bar_width = 24;
constexpr std::chrono::milliseconds log_interval{15'000};
constexpr std::chrono::milliseconds redraw_interval{200};

}  // namespace

Progress::Progress(std::FILE* stream, const Terminal& terminal, std::size_t total,
                   std::string drivers, Tells tells)
    : stream_(stream),
      terminal_(terminal),
      total_(total),
      drivers_(std::move(drivers)),
      tells_(tells) {
  if (terminal_.interactive) {
    draw_bar("");
  }
}

Progress::~Progress() {
  if (terminal_.interactive) {
    write(clear_line);
  }
}

void Progress::write(std::string_view text) const {
  std::fwrite(text.data(), 1, text.size(), stream_);
  std::fflush(stream_);
}

std::string Progress::counts() const {
  return fmt::format("{}/{}", tally_.total(), total_);
}

std::string Progress::state() const {
  return counts() + (drivers_.empty() ? "" : " on " + printable(drivers_));
}

std::string Progress::cause_for(const Result& result) {
  const std::string& reason = result.verdict.reason;
  const auto [first, is_new] =
      told_.try_emplace(digest(result.stem() + '\n' + reason), tally_.total());
  return is_new ? reason : fmt::format("as in [{}/{}]", first->second, total_);
}

void Progress::draw_bar(std::string_view latest) const {
  const std::size_t filled = bar_width * tally_.total() / std::max<std::size_t>(total_, 1);
  const std::size_t bad = tally_.failures() + tally_.count(Status::error);
  const std::string line =
      fmt::format("[{:<{}}] {}{}  {}", std::string(filled, '#'), bar_width, state(),
                  bad > 0 ? fmt::format(", {} failed", bad) : "", printable(latest));
  // A line that wraps could not be drawn over.
  write(std::string(clear_line) + shortened(line, std::max<std::size_t>(terminal_.width, 5) - 1));
}

void Progress::add(const Result& result) {
  tally_.add(result);
  const Status status = result.verdict.status;
  if (terminal_.interactive) {
    draw_bar(result.key.case_name);
  } else if (tells_ == Tells::flakes ? result.is_flaky() : needs_a_look(status)) {
    write(printable(fmt::format("[{}] {} {} ({}, {}): {}", counts(),
                                result.is_flaky() ? "flaky" : name_of(status), result.key.case_name,
                                result.key.toolkit, describe_setting(result.key),
                                cause_for(result))) +
          '\n');
    last_line_ = Clock::now();
  } else if (Clock::now() - last_line_ >= log_interval) {
    write(fmt::format("[{}]\n", state()));
    last_line_ = Clock::now();
  }
}

void Progress::show(const SweepProgress& sweep) {
  const Clock::duration interval = terminal_.interactive ? redraw_interval : log_interval;
  if (sweep.seconds_taken < 1 || Clock::now() - last_line_ < interval) {
    return;
  }
  last_line_ = Clock::now();
  const auto left = static_cast<long>(sweep.seconds_taken * (1 - sweep.share_done) /
                                      (sweep.share_done - sweep.share_resumed));
  const std::string latest = fmt::format("{} {:.0f}%, {}:{:02} left", sweep.case_name,
                                         100 * sweep.share_done, left / 60, left % 60);
  if (terminal_.interactive) {
    draw_bar(latest);
  } else {
    write(fmt::format("[{}] {}\n", counts(), printable(latest)));
  }
}

}  // namespace kerndiff
