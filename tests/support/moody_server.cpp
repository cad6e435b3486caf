// A fork server that really does what each request names.

#include <csignal>
#include <cstdio>

#include "harness/support/error.hpp"
#include "harness/support/fork_server.hpp"
#include "harness/support/worker_main.hpp"

namespace {

std::string answer(std::string request) {
  static int answered = 0;
  static std::string hoard;
  if (request == "crash") {
    std::raise(SIGSEGV);
  } else if (request == "exit") {
    std::fputs("last words", stderr);
    std::exit(3);
  } else if (request == "count") {
    return std::to_string(++answered);
  } else if (request == "grow") {
    hoard.assign(256 * kerndiff::mebibyte, 'x');
  }
  while (request == "hang" || request == "grow") {
    pause();
  }
  while (request == "chatter") {
    std::puts("on and on");
  }
  return request;
}

}  // namespace

int main(int count, char** arguments) {
  return kerndiff::worker_main(count, 2, [&] {
    if (std::string_view(arguments[1]) == "refuse") {
      throw kerndiff::Error("not today");
    }
    kerndiff::serve_forks(answer);
  });
}
