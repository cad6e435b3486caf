#include "harness/model/failure.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace kerndiff {

Failure failure_of(const Ending& ending, Stage stage, std::string_view subject,
                   std::string_view last_words) {
  constexpr std::array classes{ErrorClass::compile, ErrorClass::link, ErrorClass::load,
                               ErrorClass::launch, ErrorClass::launch};
  const bool timed_out = ending.kind == Ending::Kind::timed_out;
  return {
      .kind = timed_out ? Failure::Kind::timeout : Failure::Kind::crash,
      .stage = stage,
      .error_class = classes[static_cast<std::size_t>(stage)],
      .code = ending.kind == Ending::Kind::signalled ? 128 + ending.code : ending.code,
      .code_name = code_of(ending),
      .message = fmt::format("{} {}{}{}", subject, describe(ending), last_words.empty() ? "" : ": ",
                             last_words),
  };
}

bool is_killed(const Failure& failure) {
  constexpr std::array names{"SIGHUP", "SIGINT", "SIGKILL", "SIGTERM"};
  return failure.kind == Failure::Kind::crash && std::ranges::count(names, failure.code_name) > 0;
}

}  // namespace kerndiff
