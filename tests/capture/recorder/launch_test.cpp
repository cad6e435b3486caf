#include <sys/wait.h>

#include <array>
#include <csignal>
#include <thread>

#include "harness/capture/format/variables.hpp"
#include "tests/capture/recorder/program.hpp"

namespace kerndiff::capture {
namespace {

CUstream new_stream() {
  CUstream stream = nullptr;
  MUST(CU(cuStreamCreate)(&stream, CU_STREAM_NON_BLOCKING));
  return stream;
}

CUresult launch_with(CUfunction kernel, CUlaunchAttribute attribute) {
  CUdeviceptr address = upload({0});
  void* parameter = &address;
  const CUlaunchConfig config{2, 1, 1, 3, 4, 5, 6, nullptr, &attribute, 1};
  return CU(cuLaunchKernelEx)(&config, kernel, &parameter, nullptr);
}

TEST_P(RecordedOnBoth, ALaunchSeesWhatWasQueuedBeforeIt) {
  run_quietly([] {
    const CUdeviceptr address = upload({0, 5});
    const CUstream stream = new_stream();
    MUST(CU(cuCtxSetLimit)(CU_LIMIT_STACK_SIZE, 4096));
    MUST(CU(cuMemsetD32Async)(address, 40, 1, stream));
    MUST(launch(load_increment(), address, 2, 3, stream));
    MUST(word_on_device(address) == 46);
  });
  ASSERT_EQ(launches().size(), 1);
  const RecordedLaunch only = launches()[0];
  EXPECT_THAT(only.launch.grid, ElementsAre(2, 1, 1));
  EXPECT_THAT(only.launch.block, ElementsAre(3, 1, 1));
  EXPECT_EQ(only.limits, (DeviceLimits{.stack_bytes = 4096}));
  EXPECT_THAT(contents(only), ElementsAre(Words{40, 5}));
  if (is_on_gpu) {
    EXPECT_THAT(only.gpu, StartsWith("Queueing GPU, driver for CUDA 1"));
    EXPECT_THAT(words(only.memory[0].after), ElementsAre(46, 5));
  } else {
    EXPECT_EQ(only.gpu + only.memory.at(0).after, "");
  }
}

TEST_P(RecordedOnBoth, PackedParametersAreTakenApart) {
  run_quietly([] {
    const std::string ptx = ptx_header + R"(.visible .entry packed(.param .u8 a,
        .param .u64 .ptr .global .align 32 b, .param .u16 c, .param .align 16 .b8 d[16]) { ret; })";
    struct {
      char letter;
      CUdeviceptr none;
      std::array<char, 2> pair;
      alignas(16) std::array<CUdeviceptr, 2> pointers;
    } values{'a', 0, {'b', 'c'}, {0, upload({8})}};
    std::size_t size = sizeof values;
    std::array<void*, 5> extra{CU_LAUNCH_PARAM_BUFFER_POINTER, &values, CU_LAUNCH_PARAM_BUFFER_SIZE,
                               &size, CU_LAUNCH_PARAM_END};
    MUST(CU(cuLaunchKernel)(load_kernel(ptx.c_str(), "packed"), 1, 1, 1, 1, 1, 1, 0, nullptr,
                            nullptr, extra.data()));
  });
  EXPECT_THAT(launches().at(0).parameters,
              ElementsAre("a", std::string(8, '\0'), "bc", ::testing::SizeIs(16)));
  EXPECT_THAT(contents(launches().at(0)), ElementsAre(Words{8}));
}

TEST_F(RecordedOnGpu, AttributesAreKept) {
  run_quietly([] {
    const std::string ptx =
        ptx_header + increment_ptx("a") + increment_ptx("b") + increment_ptx("c");
    MUST(launch_with(load_kernel(ptx.c_str(), "a"), {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE}));
    MUST(launch_with(load_kernel(ptx.c_str(), "b"),
                     {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value = {.cooperative = 1}}));
    MUST(launch_with(load_kernel(ptx.c_str(), "c"), {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                                     .value = {.clusterDim = {2, 1, 1}}}));
  });
  ASSERT_EQ(launches().size(), 3);
  for (const RecordedLaunch& one : launches()) {
    EXPECT_THAT(one.launch.block, ElementsAre(3, 4, 5));
    EXPECT_EQ(one.launch.shared_bytes, 6);
    EXPECT_EQ(one.launch.is_cooperative, one.kernel == "b");
    EXPECT_EQ(one.launch.has_clusters(), one.kernel == "c");
  }
}

TEST_F(RecordedOnGpu, AGraphCaptureIsNeverSpoiled) {
  run_quietly([] {
    const CUfunction inside = load_kernel((ptx_header + increment_ptx("inside")).c_str(), "inside");
    const CUfunction outside = load_increment();
    const CUdeviceptr address = upload({0});
    const CUstream stream = new_stream();
    CUgraph graph = nullptr;
    MUST(CU(cuStreamBeginCapture)(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    MUST(launch(inside, address, 1, 1, stream));
    MUST(launch(outside, address, 1, 1, new_stream()));
    MUST(CU(cuStreamEndCapture)(stream, &graph));
  });
  EXPECT_EQ(seen("inside").obstacle, Obstacle::in_graph);
  EXPECT_EQ(launches().size(), 1);
}

TEST_F(RecordedOnGpu, AStreamThatWaitsForTheHostDoesNotHangTheProgram) {
  run_quietly([] {
    const CUfunction kernel = load_increment();
    const CUdeviceptr address = upload({0});
    std::uint32_t flag = 0;
    MUST(CU(cuStreamWaitValue32)(nullptr, reinterpret_cast<CUdeviceptr>(&flag), 1, 0));
    MUST(launch(kernel, address));
    MUST(launch(kernel, address));
    flag = 1;
    MUST(word_on_device(address) == 2);
  });
  EXPECT_EQ(seen("increment").obstacle, Obstacle::stream_blocked);
}

TEST_P(RecordedOnBoth, ARefusedLaunchIsTakenBack) {
  run_quietly([] {
    const CUfunction kernel = load_increment();
    for (unsigned threads = 2000; threads < 2020; ++threads) {
      MUST(launch(kernel, upload({0}), 1, threads) == CUDA_ERROR_INVALID_VALUE);
    }
    MUST(launch(kernel, upload({0})));
  });
  ASSERT_EQ(launches().size(), 1);
  EXPECT_EQ(launches()[0].ordinal, 0);
  EXPECT_EQ(seen("increment").launches, 1);
}

TEST_F(Recorded, AKillInTheKernelKeepsItsLaunch) {
  const Outcome outcome = run([&] {
    std::thread([&] {
      eventually([&] { return !recording.seen().empty(); });
      std::raise(SIGKILL);
    }).detach();
    const std::string ptx =
        ptx_header + kernel_ptx("spin", "again:\natom.add.u32 x, [a], 1;\nbra again;");
    launch(load_kernel(ptx.c_str(), "spin"), upload({4}));
  });
  EXPECT_EQ(outcome.ending.code, SIGKILL);
  EXPECT_THAT(contents(launches().at(0)), ElementsAre(Words{4}));
}

TEST_F(Recorded, RepeatsAreCountedAndOnlyNewShapesKept) {
  run_quietly([] {
    const CUfunction kernel = load_increment();
    const CUdeviceptr address = upload({0});
    for (int repeat = 0; repeat < 100; ++repeat) {
      MUST(launch(kernel, address, 2 + repeat % 4));
    }
    MUST(launch(kernel, address, 40));
    MUST(launch(kernel, upload(Words(100)), 2));
    MUST(launch(kernel, address, 2, 64));
  });
  std::vector<std::uint64_t> ordinals;
  for (const RecordedLaunch& each : launches()) {
    ordinals.push_back(each.ordinal);
  }
  EXPECT_THAT(ordinals, ElementsAre(0, 1, 100, 101));
  EXPECT_EQ(seen("increment").launches, 103);
}

TEST_F(Recorded, ManyProcessesKeepFewLaunches) {
  for (unsigned process = 0; process < 3; ++process) {
    run_quietly([&] {
      upload(Words(1 + process * 100'000));
      MUST(launch(load_increment(), upload({0})));
    });
  }
  EXPECT_EQ(launches().size(), 1);
  for (unsigned process = 1; process < 8; ++process) {
    run_quietly([&] { MUST(launch(load_increment(), upload({process}))); });
  }
  EXPECT_EQ(launches().size(), 4);
  for (unsigned process = 2; process < 14; ++process) {
    run_quietly([&] { MUST(launch(load_increment(), upload({0}), 1, process)); });
  }
  EXPECT_EQ(launches().size(), 12);
  EXPECT_EQ(seen("increment").launches, 22);
}

TEST_F(Recorded, ThreadsAndChildrenAreEachCountedOnce) {
  run_quietly([] {
    const CUfunction kernel = load_increment();
    const auto work = [&] {
      start_context();
      for (int repeat = 0; repeat < 50; ++repeat) {
        MUST(launch(kernel, upload({0})));
      }
    };
    {
      const std::array threads{std::jthread(work), std::jthread(work), std::jthread(work)};
    }
    if (fork() == 0) {
      std::exit(0);
    }
    wait(nullptr);
  });
  EXPECT_EQ(seen("increment").launches, 150);
}

TEST_F(Recorded, ACountThatAKillCutShortLeavesTheOneBefore) {
  recording.put_seen("process", {"code", "kernel", 1});
  recording.put_seen("process", {"code", "kernel", 2});
  EXPECT_EQ(seen("kernel").launches, 2);
  const Path log = find_paths(recording.folder(), "seen/*").at(0);
  std::filesystem::resize_file(log, file_size(log) - 1);
  EXPECT_EQ(seen("kernel").launches, 1);
}

TEST_F(Recorded, GlobsMatchEverySpellingOfAName) {
  const std::string symbol = "_ZN5outer5inner5scaleIN5outer4PairEEEvPT_";
  const auto obstacle_with = [&](const char* globs) {
    std::filesystem::remove_all(recording.folder());
    const ScopedVariable variable(variable::kernels, globs);
    run_quietly([&] {
      MUST(launch(load_kernel((ptx_header + increment_ptx(symbol)).c_str(), symbol.c_str()),
                  upload({0})));
    });
    return seen(symbol).obstacle;
  };
  for (const char* globs : {"_ZN5outer*", "scale", "other\nsc?le", "inner::scale", "scale<*Pair>",
                            "outer::inner::scale<outer::Pair>", "scale(outer::Pair\\*)"}) {
    EXPECT_EQ(obstacle_with(globs), Obstacle::none) << globs;
    EXPECT_EQ(launches().size(), 1) << globs;
  }
  for (const char* globs : {"Pair", "scal", "inner", "scale<int>"}) {
    EXPECT_EQ(obstacle_with(globs), Obstacle::not_selected) << globs;
    EXPECT_THAT(launches(), IsEmpty()) << globs;
  }
}

TEST_P(RecordedOnBoth, TroubleInWritingDoesNotReachTheProgram) {
  for (const std::string blocked : {"", "/code", "/data", "/places", "/launches"}) {
    std::filesystem::remove_all(recording.folder());
    write("recording" + blocked, "a file where a folder should be");
    run_quietly([] {
      const CUdeviceptr address = upload({0});
      MUST(launch(load_increment(), address));
      MUST(word_on_device(address) == 1);
    });
    EXPECT_THAT(launches(), IsEmpty());
    EXPECT_EQ(seen("increment").obstacle,
              blocked.empty() ? Obstacle::none : Obstacle::cannot_write);
  }
}

}  // namespace
}  // namespace kerndiff::capture
