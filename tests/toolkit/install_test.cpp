#include "harness/toolkit/install.hpp"

#include <fmt/core.h>

#include "harness/support/parallel.hpp"
#include "harness/support/process.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

/// The package clients are scripts here, so that they can fail on cue. The real pip installs the
/// releases that the other tests compile with.
class Install : public InFolder {
 protected:
  void SetUp() override {
    write_client("python3", deliver("12.6.85"));
    write_client("micromamba", deliver("12.6.85"));
  }

  void write_client(const std::string& name, const std::string& body) {
    write_script("bin/" + name, fmt::format(R"(PATH=/usr/bin:/bin
      [ "$1" = -c ] && exit 0
      echo "{} $*" >> {}/calls
      while [ "$1" != --target ] && [ "$1" != --prefix ]; do shift; done
      mkdir -p "$2/lib" && cd "$2/lib" && {})",
                                            name, folder().string(), body));
  }

  static std::string deliver(const std::string& version) {
    return "echo 'Cuda compilation tools, release 12.6, V" + version +
           "' > libnvrtc.so.12 && touch libnvrtc-builtins.so.12.6 libnvrtc.alt.so.12";
  }

  std::string calls() { return read_file(folder() / "calls"); }

  const Release release{{{12, 6, 85}}, {"wheel==1"}, {"package==1"}};
  const ToolkitCache cache{folder() / "cache"};
  const ScopedVariable path{"PATH", folder() / "bin"};
};

TEST_F(Install, InstallsOnceAndRemoves) {
  const Toolkit toolkit = cache.install(release);
  EXPECT_EQ(toolkit.nvrtc, folder() / "cache/12.6.85/lib/libnvrtc.so.12");
  EXPECT_THAT(find_paths(toolkit.root, "lib/*alt*"), IsEmpty());
  const std::string first_calls = calls();
  EXPECT_THAT(first_calls, AllOf(HasSubstr("pip install"), HasSubstr("wheel==1")));
  cache.install(release);
  EXPECT_EQ(calls(), first_calls);
  EXPECT_EQ(cache.list().size(), 1);
  EXPECT_TRUE(cache.remove(release.version));
  EXPECT_FALSE(cache.remove(release.version));
  EXPECT_THAT(find_paths(folder(), "cache/{*,.staging/*/.[a-z]*}"), IsEmpty());
}

TEST_F(Install, UsesCondaWhereThatIsTheClientOrTheOnlySource) {
  cache.install({release.version, {}, release.conda_packages});
  EXPECT_THAT(calls(), AllOf(StartsWith("micromamba create"), HasSubstr("conda-forge")));
  cache.remove(release.version);
  std::filesystem::remove(folder() / "bin/python3");
  EXPECT_EQ(cache.install(release).version, release.version);
}

TEST_F(Install, AFailureLeavesNothingAndGivesEachClientsReason) {
  write_client("python3", deliver("12.6.85") + " && echo 'ERROR: connection lost' >&2 && exit 1");
  write_client("micromamba", deliver("12.6.77"));
  EXPECT_EQ(error_of([&] { cache.install(release); }),
            "cannot install toolkit 12.6.85\n"
            "  with pip: it exited with status 1: ERROR: connection lost\n"
            "  with conda: it delivered NVRTC 12.6.77");
  EXPECT_THAT(cache.list(), IsEmpty());
}

TEST_F(Install, AKilledInstallLeavesNoHalfToolkit) {
  write_client("python3", deliver("12.6.85") + " && kill -9 $PPID");
  EXPECT_EQ(code_of(Child([&] { cache.install(release); }).finish({60}).ending), "SIGKILL");
  EXPECT_FALSE(cache.find(release.version));
  write_client("python3", deliver("12.6.85"));
  EXPECT_EQ(cache.install(release).version, release.version);
  EXPECT_THAT(find_paths(folder(), "cache/.staging/*/.[a-z]*"), IsEmpty());
}

class Complete : public Install {
 protected:
  void SetUp() override {
    Install::SetUp();
    cache.install(release);
    whole.components = {{Component::nvvm, {{"nvvm==1"}}}, {Component::nvjitlink, {{"link==1"}}}};
  }

  static constexpr const char* deliver_components =
      "mkdir -p ../nvvm/libdevice ../nvvm/bin && "
      "touch libnvvm.so.4 libnvJitLink.so.12 ../nvvm/libdevice/libdevice.10.bc ../nvvm/bin/cicc";
  Release whole = release;
};

TEST_F(Complete, AddsTheComponentsOnceAndLeavesTheRestInPlace) {
  const Toolkit before = cache.find(release.version).value();
  std::filesystem::create_hard_link(before.nvrtc, folder() / "in use");
  EXPECT_THAT(missing_components(before, whole),
              ElementsAre(Component::nvvm, Component::nvjitlink));
  write_client("python3", deliver_components);
  const Toolkit after = cache.install(whole);
  EXPECT_THAT(missing_components(after, whole), IsEmpty());
  EXPECT_TRUE(equivalent(after.nvrtc, folder() / "in use"));
  EXPECT_EQ(toolkit_at(after.nvrtc).libdevice, after.libdevice);
  EXPECT_THAT(find_paths(after.root, "added/*/nvvm/bin"), IsEmpty());
  const std::string all_calls = calls();
  cache.install(whole);
  EXPECT_EQ(calls(), all_calls);
}

TEST_F(Complete, AFailedOrKilledDownloadLeavesTheEntryAsItWas) {
  write_client("python3", "touch libnvvm.so.4");
  EXPECT_THAT(error_of([&] { cache.install(whole); }),
              StartsWith("cannot install nvvm for toolkit 12.6.85\n"
                         "  with pip: it delivered no libdevice.10.bc"));
  write_client("python3", std::string(deliver_components) + " && kill -9 $PPID");
  EXPECT_EQ(code_of(Child([&] { cache.install(whole); }).finish({60}).ending), "SIGKILL");
  EXPECT_THAT(cache.find(release.version).value().nvvm.string(), IsEmpty());
}

TEST_F(Complete, AComponentThatTheOnlyClientLacksIsLeftOut) {
  std::filesystem::remove(folder() / "bin/python3");
  EXPECT_EQ(missing_components(cache.install(whole), whole).size(), 2);
}

TEST_F(Install, ConcurrentInstallsDownloadOnce) {
  write_client("python3", "sleep 0.3 && " + deliver("12.6.85"));
  parallel_for(4, 4, [&](std::size_t /*index*/) {
    EXPECT_TRUE(std::filesystem::exists(cache.install(release).builtins()));
  });
  EXPECT_EQ(std::ranges::count(calls(), '\n'), 1);
}

}  // namespace
}  // namespace kerndiff
