#include <bit>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "harness/case/inputs.hpp"
#include "harness/support/compression.hpp"
#include "tests/hardware/comparison.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff::hardware {
namespace {

using ::testing::Contains;

Driver test_driver(const std::string& name) {
  return open_driver(installed_path("tests/lib" + name + ".so").string());
}

std::vector<std::string> lines_of(const Comparison& comparison) {
  std::vector<std::string> lines;
  for (const Disagreement& disagreement : comparison.disagreements) {
    lines.push_back(describe(disagreement));
  }
  return lines;
}

class Replay : public InFolder {
 protected:
  Recording stored(const Recording& recording) const {
    write_recording(folder() / "a.recording", recording);
    return read_recording(folder() / "a.recording");
  }

  /// Replays a probe whose first output in one thread has some bits flipped.
  std::vector<std::string> flipped(std::string_view table, std::size_t thread, Bits bits) const {
    Recording recording = record_probes(test_driver("mock_gpu"), expand_table(table));
    Buffer& values = recording.observations.at(0).outputs.at(0).values;
    values.set(thread, values[thread] ^ bits);
    return lines_of(replay(stored(recording)));
  }
};

TEST_F(Replay, TheEmulatorAgreesWithEveryRecordingOfAGpu) {
  const std::vector<Path> files = find_paths(HARDWARE_FOLDER "/recordings", "{,*/}*.recording");
  if (files.empty()) {
    GTEST_SKIP() << "no GPU has been recorded yet";
  }
  for (const Path& file : files) {
    const Recording recording = read_recording(file);
    EXPECT_FALSE(recording.device.is_emulator) << file;
    EXPECT_THAT(lines_of(replay(recording)), IsEmpty()) << file;
  }
}

TEST_F(Replay, ARecordingNamesItsDeviceAndAgreesWithItsSource) {
  const Recording recording = stored(record_probes(test_driver("mock_gpu"), built_in_probes()));
  EXPECT_EQ(recording.device.name, "Mock GPU");
  EXPECT_THAT(recording.device.loaded_file, HasSubstr("libmock_gpu.so"));
  const Comparison comparison = replay(recording);
  EXPECT_GT(comparison.compared, 2000);
  EXPECT_THAT(lines_of(comparison), IsEmpty());
}

// Threads 0 to 7 of a float input hold the two signs of 0, 1, infinity and NaN.

TEST_F(Replay, OneChangedBitIsNamedWithItsInputs) {
  EXPECT_THAT(flipped("neg.f32 %x_f32, %a_f32;", 2, 1),
              ElementsAre("other bits: `neg.f32 %x_f32, %a_f32;`: 1 of 1024 values; in thread 2 "
                          "a_f32=0x3f800000, the driver has x_f32=0xbf800001 and the emulator "
                          "x_f32=0xbf800000"));
}

TEST_F(Replay, ANanPayloadIsAClassOfItsOwn) {
  EXPECT_THAT(flipped("neg.f32 %x_f32, %a_f32;", 6, 1), ElementsAre(StartsWith("other NaN")));
}

TEST_F(Replay, AnApproximateResultMayDifferOnlyWithinItsLimit) {
  for (const std::string limit : {"ulp=4", "rel=2^-21", "abs=2^-21"}) {
    const std::string table = "rcp.approx.f32 %x_f32, %a_f32; ~ " + limit;
    EXPECT_THAT(flipped(table, 2, 5), IsEmpty()) << limit;
    EXPECT_THAT(flipped(table, 2, 6), ElementsAre(StartsWith("beyond the limit"))) << limit;
    EXPECT_THAT(flipped(table, 6, 0x40000000), ElementsAre(StartsWith("beyond"))) << limit;
    EXPECT_THAT(flipped(table, 0, 0x40000000), ElementsAre(StartsWith("beyond"))) << limit;
  }
}

TEST_F(Replay, AnOpenResultMayBeAnything) {
  EXPECT_THAT(flipped("mov.u32 %x_u32, %smid; ~ open", 0, 0xff), IsEmpty());
}

TEST_F(Replay, AProbeForAnotherTargetIsPassedOver) {
  const Recording recording = stored(record_probes(
      test_driver("mock_gpu"), expand_table("mov.b32 %x_b32, 1; ~ target=<sm_86|sm_120a>,8.7")));
  EXPECT_THAT(recording.observations.at(1).outputs, IsEmpty());
  const Comparison comparison = replay(recording);
  EXPECT_EQ(comparison.compared, 1);
  EXPECT_EQ(comparison.passed_over, 1);
  EXPECT_THAT(lines_of(comparison), IsEmpty());
}

TEST_F(Replay, ADriverThatDiffersIsCaughtInJustThoseProbes) {
  EXPECT_THAT(lines_of(replay(record_probes(test_driver("skewed_gpu"), built_in_probes()))),
              ElementsAre(StartsWith("did not run: `brev.b64 %x_b64, %a_b64;`: the driver:"),
                          StartsWith("other bits: `mul.hi.s32 %x_s32, %a_s32, %b_s32;`")));
}

TEST_F(Replay, AnotherErrorCodeIsNamedWithItsCall) {
  EXPECT_THAT(lines_of(replay(stored(record_error_cases(test_driver("skewed_gpu"))))),
              ElementsAre("other error code: `block too deep`: cuLaunchKernel gives 701 on the "
                          "driver and 1 on the emulator"));
}

TEST_F(Replay, ADriverThatCrashesInOneCaseIsStillAskedTheNext) {
  const ScopedVariable mood("MOCK_GPU", "crash");
  const Comparison comparison = replay(record_error_cases(test_driver("mock_gpu")));
  EXPECT_THAT(lines_of(comparison), Contains(HasSubstr("`trap`: the driver died of SIGSEGV")));
  EXPECT_GT(comparison.compared, 30);
}

// The sample was made on the emulator, and says nothing about any GPU.
TEST_F(Replay, AFileOfFormat1StillOpens) {
  const Recording sample = read_recording(HARDWARE_FOLDER "/samples/emulator-format-1.recording");
  EXPECT_TRUE(sample.device.is_emulator);
  const Comparison comparison = replay(sample);
  EXPECT_EQ(comparison.compared, 3);
  EXPECT_THAT(lines_of(comparison), IsEmpty());
}

TEST_F(Replay, ADamagedOrNewerFileIsRefused) {
  const auto complaint = [&](const std::string& bytes) {
    return error_of([&] { read_recording(write("bad.recording", bytes)); });
  };
  stored({});
  EXPECT_THAT(complaint(read_file(folder() / "a.recording").substr(0, 20)),
              HasSubstr("bad.recording: not a usable recording"));
  std::string newer;
  nlohmann::json::to_cbor({{"format", 2}}, newer);
  EXPECT_THAT(complaint(compress(newer)), HasSubstr("it has format 2"));
}

TEST(ErrorCases, AFaultIsDeferredAndStickyAndABadLaunchIsNeither) {
  std::map<std::string, std::map<std::string, std::optional<int>>> statuses;
  for (const Transcript& transcript : run_error_cases(open_driver("emulator"))) {
    for (const Call& call : transcript.calls) {
      statuses[transcript.case_name][call.name] = call.status;
    }
  }
  const auto story_of = [&](const std::string& name) {
    const auto& calls = statuses.at(name);
    return std::array{calls.at("cuLaunchKernel"), calls.at("cuCtxSynchronize"),
                      calls.at("cuMemAlloc_v2 afterwards")};
  };
  EXPECT_THAT(story_of("no error"), ElementsAre(0, 0, 0));
  EXPECT_THAT(story_of("too many threads"), ElementsAre(1, 0, 0));
  EXPECT_THAT(story_of("illegal address"), ElementsAre(0, 700, 700));
  EXPECT_THAT(story_of("misaligned address"), ElementsAre(0, 716, 716));
  EXPECT_THAT(story_of("assert"), ElementsAre(0, 710, 710));
  EXPECT_EQ(statuses.at("version too new").at("cuModuleLoadDataEx"), 222);
}

using Sweeps = Replay;

TEST_F(Sweeps, PackingLosesNothingOfAnyWords) {
  for (const std::size_t count : {0, 1, 5000}) {
    const Buffer words = generate({Generator::Kind::edges}, ScalarType::u32, count);
    EXPECT_EQ(unpack_smooth(pack_smooth(words)), words);
  }
  EXPECT_THAT(error_of([] { unpack_smooth("\x09"); }), HasSubstr("order of its differences"));
}

// A harsher signal than a real unit's: each output has noise of its own before it is truncated.
TEST_F(Sweeps, ANoisyUnitWouldFitInFourFiles) {
  constexpr std::size_t count = 1 << 18;
  const Buffer noise = generate({Generator::Kind::bits}, ScalarType::u8, count);
  Buffer words = Buffer::filled(ScalarType::u32, count);
  for (std::size_t index = 0; index < count; ++index) {
    const double exact = 0x1p24 / (1.3 + static_cast<double>(index) * 0x1p-23);
    words.set(index, static_cast<Bits>(exact + static_cast<double>(noise[index]) / 1024));
  }
  std::size_t outputs = 0;
  for (const Sweep& sweep : unit_sweeps()) {
    outputs += sweep.count;
  }
  const std::string packed = pack_smooth(words);
  EXPECT_EQ(unpack_smooth(packed), words);
  EXPECT_LT(packed.size() * outputs / count, 40 * mebibyte);
}

TEST_F(Sweeps, AnglesReachEveryStepOfTheFirstQuadrant) {
  const std::vector<Sweep> sweeps = unit_sweeps();
  const Sweep& sine = *std::ranges::find(sweeps, true, &Sweep::counts_turns);
  ASSERT_EQ(sine.count, 1 << 23);
  std::size_t misses = 0;
  for (std::size_t step = 0; step < sine.count; ++step) {
    const double turns = double{std::bit_cast<float>(sine.input(step))} * 0.15915494F;
    misses += static_cast<std::size_t>(turns * 0x1p25) == step ? 0 : 1;
  }
  EXPECT_EQ(misses, 0);
}

TEST_F(Sweeps, FillFileAfterFileAndReplay) {
  std::vector<Sweep> sweeps = unit_sweeps();
  sweeps.resize(2);
  sweeps[0].count = sweeps[1].count = 1 << 15;
  record_sweeps(test_driver("mock_gpu"), sweeps, folder(), 1);
  EXPECT_THAT(lines_of(replay(read_recording(folder() / "unit-2.recording"))), IsEmpty());

  Recording recording = read_recording(folder() / "unit-1.recording");
  Buffer outputs = unpack_smooth(recording.sweeps.at(0).packed_outputs);
  EXPECT_EQ(outputs[2], 0x3f7ffffc);
  outputs.set(61, outputs[61] + 3);
  recording.sweeps[0].packed_outputs = pack_smooth(outputs);
  EXPECT_THAT(lines_of(replay(recording)),
              ElementsAre(AllOf(StartsWith("beyond the limit: `rcp.approx.ftz from 1 to 2`"),
                                HasSubstr("a_f32=0x3f80003d"))));
}

class Suites : public InFolder {
 protected:
  /// Compares two passes that differ as the patches say.
  Comparison compare(const char* driver_patch, const char* emulator_patch) const {
    return compare_suites(results("driver.json", driver_patch),
                          results("emulator.json", emulator_patch));
  }

 private:
  Path results(const std::string& name, const char* patch) const {
    nlohmann::json result = R"({
      "case": "sum", "toolkit": "13.0.88", "arch": "sm_90", "route": "ptx", "option_set": "default",
      "status": "pass", "reason": "", "approximated": false, "error": null,
      "outputs": [{"name": "out", "digest": "1"}]})"_json;
    result.update(nlohmann::json::parse(patch));
    return write(name, nlohmann::json{{"results", {result}}}.dump());
  }
};

TEST_F(Suites, AnotherStatusSaysWhoAgreesWithTheReference) {
  EXPECT_THAT(lines_of(compare(R"({"status": "fail", "reason": "off", "route": "cubin"})", "{}")),
              ElementsAre("other status: `sum 13.0.88 sm_90 default cubin`: fail on the driver and "
                          "pass on the emulator, so the emulator agrees with the reference; on the "
                          "driver: off"));
  EXPECT_THAT(lines_of(compare("{}", R"({"status": "fail"})")),
              ElementsAre(HasSubstr("the driver agrees with the reference")));
}

TEST_F(Suites, DigestsMustMatchUnlessTheEmulatorApproximated) {
  const char* other = R"({"outputs": [{"name": "out", "digest": "2"}]})";
  EXPECT_THAT(lines_of(compare(other, "{}")), ElementsAre(StartsWith("other digest")));
  EXPECT_THAT(lines_of(compare(other, R"({"approximated": true})")), IsEmpty());
}

TEST_F(Suites, ASickMachineDoesNotAgreeByDefault) {
  EXPECT_THAT(
      lines_of(compare(R"({"status": "error", "reason": "no memory", "outputs": []})", "{}")),
      ElementsAre("did not run: `sum 13.0.88 sm_90 default ptx`: the driver: no memory"));
}

TEST_F(Suites, AStoppedRunIsComparedAsFarAsItsJournalGoes) {
  compare(R"({"status": "fail"})", "{}");
  const std::string line =
      nlohmann::json::parse(read_file(folder() / "driver.json")).at("results").at(0).dump();
  const Path journal =
      write("journal.jsonl", "{\"results\": []}\n" + line + '\n' + line.substr(0, 40));
  EXPECT_THAT(lines_of(compare_suites(journal, folder() / "emulator.json")),
              ElementsAre(StartsWith("other status")));
}

TEST_F(Suites, WhatADeviceDidNotDecideIsPassedOver) {
  EXPECT_EQ(compare("{}", "{}").compared, 1);
  EXPECT_EQ(compare(R"({"status": "skip"})", "{}").passed_over, 1);
  EXPECT_EQ(compare("{}", R"({"status": "inconclusive"})").passed_over, 1);
  EXPECT_EQ(compare(R"({"status": "crash", "error": {"stage": "compile"}})", "{}").passed_over, 1);
}

}  // namespace
}  // namespace kerndiff::hardware
