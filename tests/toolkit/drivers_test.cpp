#include "harness/toolkit/drivers.hpp"

#include <fmt/core.h>

#include "harness/support/process.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

std::vector<std::string> drivers_meant_by(std::string_view item) {
  const std::vector<DriverRelease> known{
      {"470.256.02"}, {"535.54.03"}, {"535.216.03"}, {"590.48.01"}};
  std::vector<std::string> versions;
  for (const DriverRelease& release : select_driver_releases(item, known)) {
    versions.push_back(release.version);
  }
  return versions;
}

TEST(DriverVersions, ABranchMeansItsNewestAndKeepsNvidiasSpelling) {
  EXPECT_THAT(drivers_meant_by("535"), ElementsAre("535.216.03"));
  EXPECT_THAT(drivers_meant_by("535.54.3"), ElementsAre("535.54.03"));
  EXPECT_THAT(drivers_meant_by("500..590"), ElementsAre("535.54.03", "535.216.03", "590.48.01"));
  EXPECT_THAT(error_of([] { drivers_meant_by("580"); }), HasSubstr("580"));
}

TEST(DriverVersions, EveryDownloadOfTheCatalogueHasAChecksum) {
  const auto releases = read_driver_catalogue(installed_path("share/kerndiff/drivers.json"));
  ASSERT_GE(releases.size(), 6);
  for (const DriverRelease& release : releases) {
    EXPECT_NE(release.conda.empty(), release.debian_packages.empty()) << release.version;
    for (const std::string& requirement : release.conda.conda_packages) {
      EXPECT_THAT(requirement, ::testing::ContainsRegex("sha256=[0-9a-f]{64}"));
    }
    for (const DebianPackage& package : release.debian_packages) {
      EXPECT_EQ(package.sha256.size(), 64) << package.file;
    }
  }
}

/// The mirror is a folder with one small package. The real one serves the other tests' drivers.
class DriverInstall : public InFolder {
 protected:
  void SetUp() override {
    for (const char* library : {"libcuda", "libnvidia-ptxjitcompiler"}) {
      write(fmt::format("files/usr/lib/x86_64-linux-gnu/nvidia/current/{}.so.600.1.02", library),
            library);
    }
    tool({"tar", "-cJf", "data.tar.xz", "-C", "files", "usr"});
    tool({"ar", "rc", "whole.deb", "data.tar.xz"});
    whole = read_file(folder() / "whole.deb");
    release.debian_packages = {
        {"pool/one.deb", whole.size(), tool({"sha256sum", "whole.deb"}).substr(0, 64)}};
  }

  std::string tool(const std::vector<std::string>& words) const {
    const Outcome outcome = run_program({words, {}, folder()});
    EXPECT_TRUE(outcome.ending.succeeded()) << outcome.err;
    return outcome.out;
  }

  std::string error_with(const std::string& served) {
    write("mirror/pool/one.deb", served);
    return error_of([&] { cache.install(release); });
  }

  std::string whole;
  DriverRelease release{"600.1.02"};
  const DriverCache cache{folder() / "cache"};
  const ScopedVariable mirror{debian_mirror_variable, "file://" + (folder() / "mirror").string()};
};

TEST_F(DriverInstall, InstallsOnceAndRemoves) {
  EXPECT_EQ(error_with(whole), "(no error)");
  EXPECT_EQ(find_libcuda(cache.find("600.1.02").value()),
            folder() / "cache/600.1.02/libcuda.so.600.1.02");
  EXPECT_EQ(cache.known().back().version, "600.1.02");
  EXPECT_EQ(error_with("it is not fetched again"), "(no error)");
  EXPECT_TRUE(cache.remove("600.1.02"));
  EXPECT_FALSE(cache.remove("600.1.02"));
  EXPECT_FALSE(cache.find("600.1.02"));
}

TEST_F(DriverInstall, ABadDownloadIsNamedAndLeavesNothing) {
  EXPECT_THAT(error_of([&] { cache.install(release); }),
              StartsWith("cannot install driver 600.1.02 from Debian: one.deb: curl"));
  EXPECT_THAT(error_with(whole.substr(0, 100)),
              HasSubstr(fmt::format("was cut off after 100 of {} bytes", whole.size())));
  std::string damaged = whole;
  damaged[damaged.size() / 2] ^= 1;
  EXPECT_THAT(error_with(damaged), HasSubstr("the download is damaged: its SHA-256 is"));
  EXPECT_THAT(find_paths(folder(), "cache/{*,.staging/*/*}"), IsEmpty());
  EXPECT_EQ(error_with(whole), "(no error)");
}

TEST_F(DriverInstall, MendsWhatAKillOrADeletionLeft) {
  write("cache/.staging/600.1.02/package.deb", "half of it");
  write("cache/600.1.02/libcuda.so.600.1.02", "without its JIT compiler");
  EXPECT_FALSE(cache.find("600.1.02"));
  EXPECT_EQ(error_with(whole), "(no error)");
  EXPECT_EQ(read_file(folder() / "cache/600.1.02/libcuda.so.600.1.02"), "libcuda");
}

TEST_F(DriverInstall, ACondaClientGetsTheChecksumAndMustDeliverThatVersion) {
  write_script("bin/micromamba", fmt::format(R"(PATH=/usr/bin:/bin
      echo "$*" > {0}/calls
      while [ "$1" != --prefix ]; do shift; done
      mkdir -p "$2" && cp -R {0}/files/usr/lib/*/nvidia/current "$2/cuda-compat")",
                                             folder().string()));
  const ScopedVariable path{"PATH", folder() / "bin"};
  const Packages packages{.conda_packages = {"compat==1[sha256=ab]"}};
  EXPECT_EQ(error_of([&] { cache.install({"601.1.02", "", packages}); }),
            "cannot install driver 601.1.02 with conda: its packages have no libcuda.so.601.1.02");
  EXPECT_EQ(cache.install({"600.1.02", "", packages}), folder() / "cache/600.1.02");
  EXPECT_THAT(read_file(folder() / "calls"), HasSubstr("compat==1[sha256=ab]"));
}

}  // namespace
}  // namespace kerndiff
