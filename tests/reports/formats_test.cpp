#include <fmt/core.h>

#include <pugixml.hpp>

#include "reports/html/page.hpp"
#include "reports/junit.hpp"
#include "reports/markdown.hpp"
#include "reports/plain_text.hpp"
#include "tests/helpers/helpers.hpp"
#include "tests/reports/sample_run.hpp"

namespace kerndiff {
namespace {

double count_in(const std::string& xml, const std::string& path) {
  pugi::xml_document document;
  EXPECT_TRUE(document.load_string(xml.c_str()));
  return pugi::xpath_query(("count(" + path + ")").c_str()).evaluate_number(document);
}

/// The failures and errors of results, without the verdict's.
double red_results_in(const std::string& xml) {
  return count_in(xml, "//testsuite[@name != 'run']/testcase[failure or error]");
}

std::string page_of(const StoredRun& run) {
  const RunIndex index(run.record);
  return format_html(index, run.folder, topics_of(index), std::vector{summarise(run)});
}

TEST(PlainText, SpellsOutWhatWouldHideOrBreak) {
  EXPECT_EQ(plain_text("é<b>\x1b\n\xff\xe2\x80\xae\xe2\x80\xac\xef\xbf\xbe"),
            R"(é<b>\x1b\x0a\xff\u202e\u202c\ufffe)");
  EXPECT_EQ(plain_text(std::string(9, '\1'), 11), R"(\x01\x01...)");
  EXPECT_EQ(html_text("<b>&\n\1"), "&lt;b>&amp;\n\\x01");
}

TEST(Junit, IsRedJustIfTheRunIs) {
  constexpr std::string_view letters = "pfcsiek~ ";
  const auto check = [](const StoredRun& run, const std::string& what) {
    const std::string xml = format_junit(RunIndex(run.record));
    const bool is_red = run.record.conclusion.exit_status != ExitStatus::fine;
    EXPECT_EQ(count_in(xml, "//failure | //error") > 0, is_red) << what;
  };
  for (const char newer : letters) {
    check(run_of(std::string{newer}), {newer});
    for (const char older : letters) {
      check(run_of(std::string{'p', newer}, {.baseline = run_of(std::string{'p', older})}),
            {older, newer});
    }
  }
}

TEST(Junit, BlamesFlakesAndLostCoverageButNoAcceptedFault) {
  const auto blamed = [](const char* older, const char* newer) {
    return red_results_in(
        format_junit(RunIndex(run_of(newer, {.baseline = run_of(older)}).record)));
  };
  for (const char* worse : {"pf", "p~", "ps", "pi", "pe", "p "}) {
    EXPECT_EQ(blamed("pp", worse), 1) << worse;
  }
  EXPECT_EQ(blamed("pf", "pf"), 0);
  EXPECT_EQ(blamed("pp", "pk"), 0);
  EXPECT_EQ(blamed("ps", "p "), 0);
}

TEST(Junit, AShardThatDidNotArriveIsAnError) {
  StoredRun run = run_of("pp");
  run.record.missing_shards = {3, 7};
  assess(run, {});
  EXPECT_EQ(count_in(format_junit(RunIndex(run.record)), "//error[contains(., 'shards: 3, 7')]"),
            1);
}

TEST(Junit, KeysThatReadAlikeGetTwoNames) {
  StoredRun run;
  add_results(run, "a\1", "p");
  add_results(run, "a\\x01", "p");
  EXPECT_EQ(count_in(format_junit(RunIndex(run.record)), "//testcase[contains(@name, ') #2')]"), 1);
}

TEST(Junit, PastItsLimitItKeepsFailuresAndCountsTheRest) {
  StoredRun run;
  for (int number = 0; number < 300; ++number) {
    add_results(run, fmt::format("<&\">{}", number), "pppf", std::string(100, '"'));
  }
  assess(run, {});
  const RunIndex index(run.record);
  const std::string roomy = format_junit(index, 500'000);
  EXPECT_LE(roomy.size(), 500'000);
  EXPECT_EQ(red_results_in(roomy), 300);
  EXPECT_THAT(roomy, HasSubstr(fmt::format("0 failing, 0 skipped and {} passing",
                                           1202 - count_in(roomy, "//testcase"))));
  const std::string tight = format_junit(index, 100'000);
  EXPECT_LE(tight.size(), 100'000);
  EXPECT_THAT(tight, HasSubstr(fmt::format(R"(<failure message="no room in this file: {} failing)",
                                           300 - red_results_in(tight))));
}

TEST(Markdown, StaysUnderGitHubsLimitWithTheWorstFirst) {
  StoredRun run;
  const std::string ticks(3000, '`');
  for (int number = 0; number < 250; ++number) {
    add_results(run, std::to_string(number) + ticks, "fe~ik", std::to_string(number) + ticks);
  }
  for (Result& result : run.record.results) {
    result.key.driver = ticks;
    result.reruns.resize(result.is_flaky() ? 50 : 0, {.reason = ticks});
  }
  assess(run, {});
  const RunIndex index(run.record);
  const std::string text = format_markdown(index, topics_of(index), {});
  EXPECT_LT(text.size(), mebibyte);
  EXPECT_THAT(text.substr(0, 300), AllOf(StartsWith("## kerndiff ERROR: 250 results could not be"),
                                         HasSubstr("### Could not be judged (250 causes)")));
  EXPECT_THAT(text.substr(text.size() - 2000), HasSubstr("The HTML report has 250 more causes"));
}

using Page = InFolder;

TEST_F(Page, HoldsBothEndsOfAHugeLog) {
  StoredRun run = run_of("f");
  run.folder = folder();
  const std::size_t bare = page_of(run).size();
  write("a.log", "first words\n" + std::string(8 * mebibyte, 'x') + "\nlast words\n");
  run.record.results[0].artifacts = {"a.log"};
  const std::string page = page_of(run);
  EXPECT_LT(page.size(), bare + 100'000);
  for (const char* part : {"first words", "8323096 bytes are left out", "last words"}) {
    EXPECT_TRUE(page.find(part) != std::string::npos) << part;
  }
}

TEST_F(Page, StopsEmbeddingFilesOnceItIsFull) {
  StoredRun run{.folder = folder()};
  std::string lines;
  for (int line = 0; line < 100; ++line) {
    lines += std::string(600, 'x') + '\n';
  }
  for (int number = 0; number < 200; ++number) {
    const std::string name = std::to_string(number) + ".log";
    write(name, name + lines);
    add_results(run, name, "f");
    run.record.results.back().artifacts = {name};
  }
  const std::string page = page_of(run);
  EXPECT_LT(page.size(), 9 * mebibyte);
  EXPECT_TRUE(page.find("no room left") != std::string::npos);
}

TEST_F(Page, ShowsNoFileFromOutsideTheRun) {
  StoredRun run = run_of("f");
  run.folder = write("run/own.cu", "its own text").parent_path();
  const Path other = write("other.txt", "private text");
  create_symlink(other, run.folder / "link.cu");
  Result& result = run.record.results[0];
  result.sources = {"own.cu", "../other.txt", other, "link.cu", "gone.cu"};
  result.artifacts = {write("run/own.ptx", "ret;").filename()};
  result.passing_code = {"12.0", other};
  const std::string page = page_of(run);
  EXPECT_TRUE(page.find("private") == std::string::npos);
  for (const char* part : {"its own text", "outside the run's folder", "no longer there"}) {
    EXPECT_TRUE(page.find(part) != std::string::npos) << part;
  }
}

TEST_F(Page, ToolkitsThatAgreeAddOnlyAFewBytesEach) {
  const auto size_with = [](std::size_t toolkits) {
    StoredRun run{.folder = "night"};
    for (int number = 0; number < 100; ++number) {
      add_results(run, std::to_string(number), std::string(toolkits, 'p'));
    }
    for (Result& result : run.record.results) {
      result.repeat.push_back(result.key.toolkit);
    }
    return page_of(run).size();
  };
  EXPECT_LT(size_with(31), size_with(1) + std::size_t{100} * 30 * 10);
}

}  // namespace
}  // namespace kerndiff
