#include "harness/toolkit/catalogue.hpp"

#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

std::vector<std::string> select(std::string_view set) {
  std::vector<std::string> versions;
  for (const Release& release : select_releases(set, built_in_catalogue())) {
    versions.push_back(release.version.text());
  }
  return versions;
}

TEST(Catalogue, AShortVersionMeansItsNewestPatchByNumber) {
  EXPECT_THAT(select("13.1"), ElementsAre("13.1.115"));
  EXPECT_THAT(select("12"), ElementsAre("12.9.86"));
  EXPECT_THAT(select("12.9.41, 11.8,12.9.41"), ElementsAre("11.8.89", "12.9.41"));
}

TEST(Catalogue, ARangeHasEveryPatchOfBothEnds) {
  EXPECT_THAT(select("12.9..13.0"), ElementsAre("12.9.41", "12.9.86", "13.0.48", "13.0.88"));
  EXPECT_THAT(select("12.9.86..13.0.48"), ElementsAre("12.9.86", "13.0.48"));
  EXPECT_THAT(select("..12.0"), ElementsAre("11.8.89", "12.0.76", "12.0.140"));
}

TEST(Catalogue, RefusesWhatItDoesNotKnow) {
  EXPECT_THAT(error_of([] { select("12.7"); }), StartsWith("unknown toolkit '12.7'"));
  EXPECT_THAT(error_of([] { select("9.0..9.2"); }), StartsWith("unknown toolkit '9.0..9.2'"));
  EXPECT_THAT(error_of([] { select("latest"); }), HasSubstr("give a version"));
  EXPECT_THAT(error_of([] { select("12.6,"); }), HasSubstr("give a version"));
  EXPECT_THAT(error_of([] { select("13.0..12.0"); }),
              HasSubstr("runs backwards; write 12.0..13.0"));
}

TEST(Catalogue, EveryReleasePinsItsOwnCompiler) {
  for (const Release& release : built_in_catalogue()) {
    const auto pins = AllOf(HasSubstr("nvrtc"), ::testing::EndsWith("==" + release.version.text()));
    EXPECT_THAT(release.wheels.at(0), pins);
    if (!release.conda_packages.empty()) {
      EXPECT_THAT(release.conda_packages[0], pins);
    }
  }
}

TEST(Catalogue, EveryReleasePinsComponentsOfItsOwnMinorVersion) {
  for (const Release& release : built_in_catalogue()) {
    const Version minor{{release.version.parts[0], release.version.parts[1]}};
    EXPECT_EQ(release.components.size(), minor.parts[0] < 12 ? 1 : 2);
    for (const auto& [component, packages] : release.components) {
      const auto pinned = ::testing::Each(HasSubstr("==" + minor.text() + "."));
      EXPECT_THAT(packages.wheels, AllOf(Not(IsEmpty()), pinned));
      EXPECT_THAT(packages.conda_packages, pinned);
    }
  }
}

}  // namespace
}  // namespace kerndiff
