#include "harness/results/known_file.hpp"

#include "harness/results/scope_field.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using KnownFile = InFolder;

KnownFailure entry() {
  return {{.cases = {"a \"b\"\n"}}, "crash compile 0123456789ab", "why"};
}

TEST_F(KnownFile, TheSampleOpensWhole) {
  const std::vector<KnownFailure> failures = read_known(Path(SAMPLES) / "known-format-1.json");
  ASSERT_EQ(failures.size(), 1);
  EXPECT_EQ(spell_scope(failures[0].scope),
            R"("cases": ["faults/mul24_widen", "mine/*"], )"
            R"("toolkits": ["13.1.80..13.2", "..12.0", "13.5.."], "drivers": "emulator*", )"
            R"("driver_releases": "12.4", "devices": "*", "archs": "sm_100", )"
            R"("routes": ["ptx", "lto"], "option_sets": "default", "depths": "quick")");
  EXPECT_EQ(failures[0].place, "known-format-1.json: failures[0]");
}

TEST_F(KnownFile, AddingKeepsAllThatPeopleWrote) {
  const std::string first =
      R"({"cases": "x]", "signature": "fail trap 0123456789ab", "reason": "r", "notes": [1]})";
  for (const std::string& text : std::vector<std::string>{
           R"({"format": 1, "failures": []})",
           "\xef\xbb\xbf{\r\n\"failures\": [" + first + " // mine ]\r\n],\r\n\"format\": 1} // ]",
           R"({"format": 1, "failures": [/* ] */)" + first + "/* \" */]}"}) {
    const Path file = write("known.json", text);
    const std::size_t before = read_known(file).size();
    add_known(file, {});
    EXPECT_EQ(read_file(file), text);
    add_known(file, std::vector{entry(), entry()});
    const std::vector<KnownFailure> after = read_known(file);
    ASSERT_EQ(after.size(), before + 2);
    EXPECT_EQ(after.back().scope.cases, entry().scope.cases);
    std::size_t place = 0;
    for (const char letter : text) {
      ASSERT_NE(place = read_file(file).find(letter, place), std::string::npos);
      ++place;
    }
  }
}

TEST_F(KnownFile, ABadOneIsRefusedWithItsPlaceAndLeftAlone) {
  const auto with_entry = [](const std::string& keys) {
    return R"({"format": 1, "failures": [{"signature": "fail trap 0123456789ab", )" + keys + "}]}";
  };
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"format": 2, "new": 1})", "format: it is in format 2"},
           {with_entry(R"("cases": "a")"), "failures[0]: the key 'reason' is missing"},
           {with_entry(R"("cases": "a", "reason": " ")"), "failures[0].reason: must say why"},
           {with_entry(R"("reason": "r")"), "failures[0]: the key 'cases' is missing"},
           {with_entry(R"("cases": [], "reason": "r")"), "failures[0].cases: the list is empty"},
           {with_entry(R"("cases": "a", "arch": "sm_80")"), "failures[0].arch: unknown key"},
           {with_entry(R"("cases": "a", "toolkits": ["13..12"])"),
            "failures[0].toolkits[0]: '13..12' is not a release"},
           {R"({"format": 1, "failures": [{"cases": "a", "signature": "*", "reason": "r"}]})",
            "failures[0].signature: must be a result's"}}) {
    const Path file = write("known.json", text);
    EXPECT_THAT(error_of([&] { add_known(file, std::vector{entry()}); }),
                StartsWith(file.string() + ": " + cause));
    EXPECT_EQ(read_file(file), text);
  }
}

}  // namespace
}  // namespace kerndiff
