#include "harness/support/worker_main.hpp"

#include "harness/support/error.hpp"

namespace kerndiff {
namespace {

constexpr std::string_view complaint_mark = "kerndiff worker: ";

}  // namespace

int worker_main(int argument_count, int expected_count, const std::function<void()>& serve) {
  try {
    if (argument_count != expected_count) {
      throw Error("this program is a part of kerndiff, which starts it by itself");
    }
    serve();
    return 0;
  } catch (const std::exception& failure) {
    fmt::print(stderr, "{}{}\n", complaint_mark, failure.what());
    return 2;
  }
}

std::optional<std::string> worker_complaint(const Outcome& outcome) {
  const std::size_t mark = outcome.err.rfind(complaint_mark);
  if (mark == std::string::npos) {
    return std::nullopt;
  }
  const std::size_t start = mark + complaint_mark.size();
  return outcome.err.substr(start, outcome.err.find('\n', start) - start);
}

}  // namespace kerndiff
