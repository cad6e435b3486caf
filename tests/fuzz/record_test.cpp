#include "harness/fuzz/record.hpp"

#include <nlohmann/json.hpp>

#include "harness/support/text.hpp"
#include "reports/tools/fuzz.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using FuzzRecords = InFolder;

constexpr const char* sample = SAMPLES "/fuzz-format-1.json";

TEST_F(FuzzRecords, FormatOneOpensWhole) {
  write_fuzz_record(read_fuzz_record(sample), folder() / "again.json");
  using nlohmann::json;
  const json changes =
      json::diff(json::parse(read_file(sample)), json::parse(read_file(folder() / "again.json")));
  for (const json& change : changes) {
    EXPECT_EQ(change["op"], "add") << change;
  }
  EXPECT_EQ(read_fuzz_record(sample).family, Family::cuda);
}

TEST_F(FuzzRecords, ABadOneNamesFileKeyAndCause) {
  const auto error_with = [&](const char* old_part, const char* new_part) {
    const Path file = write("bad.json", replaced(read_file(sample), old_part, new_part));
    return error_of([&] { read_fuzz_record(file); });
  };
  EXPECT_THAT(error_with(R"("format": 1)", R"("format": 2)"),
              HasSubstr("bad.json: format: this release of kerndiff reads only format 1"));
  EXPECT_THAT(error_with(R"("name": ")", R"("name": "../)"),
              HasSubstr("findings[0].name: must be the plain name of a folder"));
}

TEST(FuzzSummary, ACampaignThatProvesTooLittleFails) {
  FuzzRecord record{.programs = 100, .undecided = {{"the emulator lacks it", {5, 31}}}};
  EXPECT_FALSE(record.has_failed());
  record.groups.push_back({.culprit = Culprit::reference});
  EXPECT_TRUE(record.has_failed());
  EXPECT_THAT(format_fuzz_summary(record, {}, {}),
              AllOf(HasSubstr("5 programs  first 31  the emulator lacks it"),
                    HasSubstr("more than 5% of them proved nothing")));
}

}  // namespace
}  // namespace kerndiff
