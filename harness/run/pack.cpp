#include "harness/run/pack.hpp"

#include <re2/re2.h>

#include "harness/case/suite.hpp"
#include "harness/results/known_file.hpp"
#include "harness/support/error.hpp"
#include "harness/support/process.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

void copy_into(const Path& file, const Path& destination) {
  fs::create_directories(destination.parent_path());
  fs::copy_file(file, destination, fs::copy_options::skip_existing);
}

void copy_libraries(const Path& part, const Path& destination) {
  static const RE2 needed(R"(\t(\S+) => (/.*) \(0x)", RE2::Latin1);
  static const RE2 of_c_library(R"(lib(c|m|dl|rt|pthread|mvec)\.so\..*)");
  const Outcome listing = run_program({{"ldd", part}});
  if (!listing.ending.succeeded()) {
    throw Error("cannot list the libraries of {}: ldd {}", part.string(), describe(listing.ending));
  }
  re2::StringPiece rest(listing.out);
  for (std::string name, path; RE2::FindAndConsume(&rest, needed, &name, &path);) {
    if (!RE2::FullMatch(name, of_c_library)) {
      copy_into(path, destination / name);
    }
  }
}

}  // namespace

void pack_program(const Path& folder) {
  for (const char* name :
       {"bin/kerndiff", "libexec/kerndiff/kerndiff-compiler", "libexec/kerndiff/kerndiff-device",
        "lib/kerndiff/libkerndiff-emulator.so"}) {
    const Path part = installed_path(name);
    copy_into(part, folder / name);
    copy_libraries(part, folder / "lib/kerndiff");
  }
  copy_into(built_in_known_failures(), folder / "share/kerndiff/cases" / known_failures_name);
  const char* const drivers = "share/kerndiff/drivers.json";
  copy_into(installed_path(drivers), folder / drivers);
}

}  // namespace kerndiff
