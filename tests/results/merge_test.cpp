#include "harness/results/merge.hpp"

#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

StoredRun part(const std::string& name, Shard shard, const std::string& toolkit = "13.0.88") {
  return {"dir-" + name,
          {.toolkits = {{.version = toolkit, .file_hashes = {{name + "/libnvrtc.so", "same"}}}},
           .results = {{.key = {name, toolkit}}},
           .plan = {{"toolkits", toolkit}},
           .shard = shard}};
}

std::string refusal_of(const std::vector<StoredRun>& runs) {
  return error_of([&] { merge_runs(runs); });
}

TEST(Merge, PutsShardsInOrderAndNamesTheMissing) {
  const RunRecord merged = merge_runs({part("b", {1, 4}), part("a", {3, 4})});
  EXPECT_EQ(merged.results.at(0).key.case_name, "a");
  EXPECT_EQ(merged.shard, Shard{});
  EXPECT_EQ(describe_missing(merged.missing_shards, 4), "shards 2, 4 of 4 are missing");
}

TEST(Merge, NoticesDoubledAndForeignShards) {
  EXPECT_EQ(refusal_of({part("a", {1, 2}), part("b", {1, 2})}),
            "shard 1/2 is doubled: it is in dir-a and in dir-b\nshard 2 of 2 is missing");
  EXPECT_THAT(refusal_of({part("a", {1, 3}, "12.6.85"), part("b", {2, 3}), part("c", {3, 3})}),
              StartsWith("dir-a is foreign to the plan of dir-b: as its toolkits it has 12.6.85"));
  EXPECT_THAT(refusal_of({part("a", {1, 2}), part("b", {2, 2}), part("c", {3, 3})}),
              HasSubstr("dir-c is foreign to the plan of dir-a: it is shard 3/3, not one of 2"));
  EXPECT_THAT(refusal_of({part("a", {}), part("b", {2, 2})}), HasSubstr("it is a whole run"));

  StoredRun patched = part("b", {2, 2});
  patched.record.toolkits[0].file_hashes.begin()->second = "other";
  EXPECT_EQ(refusal_of({part("a", {1, 2}), patched}),
            "dir-b is foreign: its libnvrtc.so of 13.0.88 is not the others'");
}

TEST(Merge, RefusesLastNightsShardButNotOnesThatWaited) {
  std::vector runs{part("a", {1, 3}), part("b", {2, 3}), part("c", {3, 3})};
  runs[0].record.started = "2026-12-31T02:00:00Z";
  runs[1].record.started = "2026-12-31T17:00:00Z";
  runs[2].record.started = "2027-01-01T08:00:00Z";
  EXPECT_EQ(refusal_of(runs), "(no error)");
  runs[2].record.started = "2026-12-30T02:30:00Z";
  EXPECT_THAT(refusal_of(runs), StartsWith("dir-c is of another night"));
  EXPECT_EQ(merge_runs(runs, true).results.size(), 3);
}

TEST(Merge, RefusesShardsOfDifferentDriverReleases) {
  std::vector runs{part("a", {1, 2}), part("b", {2, 2})};
  runs[0].record.drivers = {{"system", "H100", false, "13.0", "/lib/libcuda.so.580.65.06", "1"}};
  runs[1].record.drivers = {{"system", "A100", false, "13.0", "/lib64/libcuda.so.580.65.06", "2"}};
  runs[0].record.drivers[0].version = runs[1].record.drivers[0].version = "580.65.06";
  EXPECT_EQ(refusal_of(runs), "(no error)");
  runs[1].record.drivers[0].version = "580.126.09";
  EXPECT_THAT(refusal_of(runs), AllOf(HasSubstr("580.126.09"), HasSubstr("580.65.06")));
  runs[0].record.drivers[0].version = runs[1].record.drivers[0].version = "";
  EXPECT_THAT(refusal_of(runs), StartsWith("dir-b is foreign: its driver 'system' is a library"));
}

TEST(Merge, JoinsWholeRunsOldestToolkitFirstUnlessTheyOverlap) {
  const RunRecord merged = merge_runs({part("a", {}, "12.10.1"), part("a", {}, "12.9.86")});
  EXPECT_EQ(merged.results.at(0).key.toolkit, "12.9.86");
  EXPECT_EQ(merged.toolkits.at(0).version, "12.9.86");
  EXPECT_THAT(refusal_of({part("a", {}), part("a", {})}), StartsWith("results are doubled: a on"));
}

}  // namespace
}  // namespace kerndiff
