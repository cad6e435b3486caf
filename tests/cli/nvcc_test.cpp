// Files with host code, through the real nvcc.

#include <fmt/core.h>

#include "harness/support/text.hpp"
#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

/// Its second kernel is miscompiled for sm_100 from 13.1.80.
constexpr const char* program = R"(#include <iostream>
#include <vector>
#include "parts/scale.h"
namespace {
template <class T, int Step = 1> __global__ void fill(T* x) { x[threadIdx.x] = BASE + Step * threadIdx.x; }
}
__global__ void widen(long long* out, const int* x) { *out = __mul24(x[0], x[1]) * scale; }
std::vector<int> host_data(3);
int main() {
  widen<<<1, 1>>>(nullptr, nullptr);
  std::cout << cudaGetErrorString(cudaDeviceSynchronize()) << std::endl;
})";

class Nvcc : public Program {
 protected:
  /// Its folder and its macro would mean something else to nvcc's shell.
  std::string odd_case(const std::string& keys = "") {
    const std::string place = "a $(dir), 'quoted'/";
    write(place + "more headers/parts/scale.h", "constexpr int scale = 1;\n");
    write(place + "k.cuh", program);
    return write(place + "k.json",
                 R"json({"source": "k.cuh", "compiler": "nvcc", "archs": ["sm_100"],
      "options": ["-DBASE=(sizeof(\"$(x) `y`\")\\, 1048577)"], "include": ["more headers"], )json" +
                     keys + R"(
      "buffers": [{"name": "x", "type": "i32", "count": 2}, {"name": "out", "type": "i64", "count": 1}],
      "steps": [{"kernel": "fill<int>", "launch": {"grid": 1, "block": 2}, "args": ["x"]},
                {"kernel": "widen", "launch": {"grid": 1, "block": 1}, "args": ["out", "x"]}]})");
  }

  Run compile(const std::string& source, Words flags = {}, const std::string& keys = "") {
    flags.push_back(write_case(source, keys + R"("compiler": "nvcc")"));
    if (std::ranges::count(flags, "--toolkit") == 0) {
      flags.insert(flags.end(), {"--toolkit", "13.0.88"});
    }
    return run(flags);
  }

  static Outcome kerndiff(const Words& arguments) { return run_program(command(arguments)); }
};

TEST_F(Nvcc, AProgramsMiscompileIsFoundAndBisected) {
  const Run ran = run({odd_case(), "--toolkit", "13.0.88,13.1.80"});
  ASSERT_EQ(ran.file.at("results").size(), 2) << ran.err;
  EXPECT_EQ(ran.result().at("status"), "pass") << ran.out;
  EXPECT_THAT(ran.file.at("results").at(1).at("reason"), StartsWith("step 2 of 2 (widen): out[0]"));
  EXPECT_THAT(ran.result().at("headers").dump(), HasSubstr("more headers/parts/scale.h"));
  EXPECT_THAT(ran.file.at("toolkits").dump(), HasSubstr("bin/cicc"));
  EXPECT_THAT(
      kerndiff({"bisect", odd_case(), "--toolkit", "13.0.88,13.1.80", "--driver", "emulator"}).out,
      HasSubstr("regressed between 13.0.88 and 13.1.80"));
}

TEST_F(Nvcc, TheHostBuildAgreesWithCubAndCooperativeGroups) {
  const Run ran = compile(
      R"(#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cuda/functional>
namespace cg = cooperative_groups;
template <int Threads> static __global__ void k(float* out, int* sorted, const float* in) {
  using Load = cub::BlockLoad<float, Threads, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Sort = cub::BlockRadixSort<float, Threads, 2, int>;
  using Scan = cub::BlockScan<int, Threads>;
  using Reduce = cub::BlockReduce<float, Threads>;
  __shared__ struct {
    typename Load::TempStorage load;
    typename Sort::TempStorage sort;
    typename Scan::TempStorage scan;
    typename Reduce::TempStorage reduce;
  } room;
  const int t = threadIdx.x;
  out += 8 * t;
  const auto wide = cg::tiled_partition<64>(cg::this_thread_block());
  const auto warp = cg::tiled_partition<32>(wide);
  const auto part = cg::labeled_partition(warp, (t + 1) % 3);
  out[0] = cg::reduce(wide, in[t], cg::plus<float>());
  out[1] = cg::reduce(part, in[t], cg::plus<float>());
  out[2] = cg::reduce(cg::tiled_partition<8>(warp), in[t], cg::plus<float>());
  out[3] = cg::exclusive_scan(wide, t) + wide.shfl(t, 40) + wide.any(t == 70) + wide.all(t < 99);
  out[4] = part.meta_group_rank() + 4 * cg::binary_partition(warp, t % 5 == 0).meta_group_rank();
  out[5] = wide.meta_group_rank() + 4 * warp.meta_group_rank() + 16 * part.meta_group_size();
  float keys[2];
  int values[] = {t, -t}, total;
  Load(room.load).Load(in, keys, 250, -0.5f);
  const float most = Reduce(room.reduce).Reduce(keys, cuda::maximum<>());
  Sort(room.sort).SortDescending(keys, values);
  Scan(room.scan).ExclusiveSum(values, values, total);
  cub::BlockStore<int, Threads, 2, cub::BLOCK_STORE_STRIPED>().Store(sorted, values);
  out[6] = keys[1];
  out[7] = t == 0 ? most : total;
}
int main() { k<128><<<1, 128>>>(nullptr, nullptr, nullptr); }
)",
      {},
      R"json("kernel": "k<128>(float*, int*, float const*)", "launch": {"grid": 1, "block": 128},
      "args": [{"name": "out", "type": "f32", "count": 1024}, {"name": "sorted", "type": "i32", "count": 256},
               {"name": "in", "type": "f32", "count": 256, "input": {"uniform": [-1, 1]}}], )json");
  EXPECT_EQ(ran.result().at("status"), "pass") << ran.out;
  EXPECT_EQ(ran.result().at("reference"), "host") << ran.out;
}

TEST_F(Nvcc, ItTakesEveryRoute) {
  const Run ran = run({odd_case(R"("routes": ["ptx", "cubin", "lto"],)"), "--toolkit", "13.0.88"});
  for (const Json& result : ran.file.at("results")) {
    const bool runs = result.at("route") != "cubin";
    EXPECT_EQ(result.at("status"), runs ? "pass" : "skip") << result;
    EXPECT_EQ(result.at("verified"), runs ? "run" : "compile") << result;
  }
  EXPECT_EQ(ran.file.at("results").size(), 3);
}

TEST_F(Nvcc, ErrorsCrashesAndHangsAreResultsWithTheirCauseFirst) {
  EXPECT_THAT(compile("#include <stdio.h>\n__global__ void k() { nothing(); }").reason(),
              StartsWith(R"(k.cu(2): error: identifier "nothing" is undefined)"));
  EXPECT_THAT(compile("\n#include \"absent.h\"").reason(),
              AllOf(StartsWith("k.cu:2:"), HasSubstr("absent.h: No such file")));
  EXPECT_THAT(compile("", {}, R"("options": ["--no-such-option"], )").reason(),
              HasSubstr("Unknown option"));
  const Run crashed =
      compile(read_file(installed_path("share/kerndiff/cases/faults/cluster_pointer_segv.cu")),
              {"--toolkit", "13.1.80", "--arch", "sm_90", "--route", "cubin"});
  EXPECT_EQ(crashed.result().at("status"), "crash");
  EXPECT_THAT(crashed.reason(), HasSubstr("died of SIGSEGV"));
  EXPECT_EQ(compile("#include <regex>", {}, R"("timeout_s": 0.02, )").result().at("status"),
            "timeout");
}

TEST_F(Nvcc, AnOptionThatAShellWouldRunIsRefused) {
  const Run refused = compile("", {}, R"("options": ["-Xptxas=`touch made`"], )");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("k.json: options: nvcc would hand"));
  EXPECT_FALSE(exists(folder() / "case/made"));
}

TEST_F(Nvcc, WhatTheMachineLacksIsNoFailure) {
  const std::string kernel = "__global__ void k() {}";
  const Run no_package = compile(kernel, {"--toolkit", "11.8.89"});
  EXPECT_EQ(no_package.result().at("status"), "skip");
  EXPECT_THAT(no_package.reason(), StartsWith("the toolkit lacks nvcc"));
  // `capture` puts the headers of most other libraries into the cache.
  EXPECT_THAT(compile("#include <nvml.h>").reason(), StartsWith("the toolkit lacks nvml.h"));

  const Path newer = write("g++", "#!/bin/sh\nexec g++ -U__GNUC__ -D__GNUC__=99 \"$@\"\n");
  std::filesystem::permissions(newer, std::filesystem::perms::owner_all);
  const ScopedVariable host("CUDAHOSTCXX", newer);
  const Run too_new = compile(kernel);
  EXPECT_EQ(too_new.result().at("status"), "skip");
  EXPECT_THAT(too_new.reason(),
              AllOf(HasSubstr("unsupported GNU version"), HasSubstr("install an older g++")));
}

TEST_F(Nvcc, NewTakesAProgramAsItIsWithItsProjectsFlags) {
  write("include dir/factor.h", "#define FACTOR (BASE + 1)\n");
  const Path source = write("src/app.cu", R"(#include <stdio.h>
      #include <factor.h>
      template <class T> __global__ void scale(T* out, const T* in, int n) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) out[i] = in[i] * FACTOR;
      }
      int main() { scale<int><<<1, 1>>>(nullptr, nullptr, 0); puts(NAME); })");
  write("build/includes.rsp", "-I\"../include dir\"");
  write(
      "build/compile_commands.json",
      Json::array(
          {{{"directory", folder() / "build"},
            {"file", source},
            {"command",
             R"(/opt/nvcc -forward-unknown-to-host-compiler -DBASE=2 -DNAME=\"a\" --options-file includes.rsp )"
             R"(-O3 -std c++17 "--generate-code=arch=compute_90,code=[sm_90]" -Xcompiler -G -x cu -c app.cu -o a.o)"}}})
          .dump());
  const Outcome made = kerndiff({"new", source, "--toolkit", "13.0.88", "--inputs", "ordinary"});
  ASSERT_EQ(made.ending.code, 0) << made.out << made.err;
  const Json manifest = Json::parse(read_file(folder() / "src/app.json"), nullptr, true, true);
  EXPECT_EQ(manifest.at("compiler"), "nvcc");
  EXPECT_EQ(manifest.at("options"), Json({"-std=c++17", "-DBASE=2", "-DNAME=\"a\""}));
  EXPECT_EQ(manifest.at("include"), Json::array({"../include dir"}));
  EXPECT_EQ(run({folder() / "src/app.json", "--toolkit", "13.0.88"}).status, 0);
}

TEST_F(Nvcc, NewMakesADatabasesCommandsIntoCasesThatOnlyCompile) {
  write("src/part/a.cu", "__global__ void a(int* x) { *x = N; }\n__global__ void b() {}\n");
  write("src/hopper.cpp", "__global__ void c() { asm(\"wgmma.fence.sync.aligned;\"); }\n");
  write("src/calls.cu", "__device__ int f();\n__global__ void d(int* x) { *x = f(); }\n");
  write("src/host.cpp", "");
  Json database;
  for (const auto& [file, flags] : {std::pair("part/a.cu", "-DN=1"),
                                    {"part/a.cu", "-DN=1 -o other.o"},
                                    {"part/a.cu", "-DN=undeclared"},
                                    {"hopper.cpp", "-x cu -arch=sm_90a"},
                                    {"calls.cu", "-dc"},
                                    {"host.cpp", ""},
                                    {"generated.cu", ""}}) {
    database.push_back({{"directory", folder() / "src"},
                        {"file", file},
                        {"command", fmt::format("ccache nvcc {} -c {}", flags, file)}});
  }
  const Words make{"new", write("compile_commands.json", database.dump()), "--out",
                   folder() / "cases"};
  const Outcome made = kerndiff(make);
  EXPECT_EQ(made.ending.code, 1);
  EXPECT_THAT(made.out, StartsWith("wrote 4 compile-only manifests"));
  EXPECT_THAT(made.err, AllOf(StartsWith("left out: "), HasSubstr("generated.cu")));
  EXPECT_THAT(kerndiff(make).err, HasSubstr("--force"));

  const Run ran = run({folder() / "cases", "--toolkit", "13.0.88"});
  std::vector<std::string> statuses;
  for (const Json& result : ran.file.at("results")) {
    statuses.push_back(Path(result.at("case")).filename().string() + ' ' +
                       std::string(result.at("status")));
  }
  EXPECT_THAT(statuses,
              testing::UnorderedElementsAre("a pass", "a-2 fail", "hopper pass", "calls pass"))
      << ran.out;
}

TEST_F(Nvcc, NewChoosesItOnlyForWhatNvrtcRefuses) {
  const std::string kernel = "__global__ void k(int* out) { out[threadIdx.x] = 7; }\n";
  for (const bool has_host_code : {false, true}) {
    const Path source = write("k.cu", kernel + (has_host_code ? "#include <stdio.h>\n" : ""));
    const Outcome made = kerndiff(
        {"new", source, "--toolkit", "13.0.88", "--force", "--grid", "1", "--inputs", "ordinary"});
    ASSERT_EQ(made.ending.code, 0) << made.out << made.err;
    EXPECT_EQ(read_file(folder() / "k.json").find("nvcc") != std::string::npos, has_host_code);
  }
}

}  // namespace
}  // namespace kerndiff
