#include "tests/reference/cases.hpp"

namespace kerndiff {
namespace {

using testing::Each;
using testing::ElementsAre;

class Asynchronous : public HostFixture {
 protected:
  /// `body` sees the thread's index as `t`, and `in` holds 1 to 8.
  Expectation run_threads(std::uint32_t count, std::size_t outputs, const std::string& body) {
    test_case.steps = {{threads(count)}};
    return run_source(R"(
        #include <cooperative_groups/memcpy_async.h>
        #include <cuda/atomic>
        #include <cuda/pipeline>
        #include <cuda_pipeline.h>
        namespace cg = cooperative_groups;
        extern "C" __global__ void k(int* out, const int* in) {
          const int t = threadIdx.x;)" +
                          body + "}",
                      {output(i32, outputs), input("in", i32, {1, 2, 3, 4, 5, 6, 7, 8})});
  }
};

TEST_F(Asynchronous, ACopyFillsItsTailWithZerosAndDoesNotReadIt) {
  EXPECT_THAT(first_buffer(run_threads(1, 6, R"(
      __pipeline_memcpy_async(out, in + 4, 16, 8);
      __pipeline_memcpy_async(out + 4, in, 4);
      __pipeline_memcpy_async(out + 5, nullptr, 4, 4);
      __pipeline_commit();
      __pipeline_wait_prior(0);)")),
              ElementsAre(5, 6, 0, 0, 1, 0));
}

TEST_F(Asynchronous, ACopyMustBeAlignedToItsSize) {
  EXPECT_THAT(run_threads(1, 2, "__pipeline_memcpy_async(out, in + 1, 8);").fault_message,
              testing::HasSubstr("align"));
}

TEST_F(Asynchronous, AGroupCopiesBytesOrAsManyElementsAsFit) {
  EXPECT_THAT(first_buffer(run_threads(5, 5, R"(
      __shared__ int staged[5];
      const auto block = cg::this_thread_block();
      cg::memcpy_async(block, staged + 2, in + 5, 12);
      cg::wait(block);
      cg::memcpy_async(block, staged, 2, in, 8);
      cg::wait(block);
      out[t] = staged[4 - t];)")),
              ElementsAre(8, 7, 6, 2, 1));
}

TEST_F(Asynchronous, ABarrierForgetsAThreadThatDropped) {
  EXPECT_THAT(first_buffer(run_threads(3, 2, R"(
      __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
      __shared__ int sum;
      if (t == 0) init(&barrier, 3), sum = 0;
      __syncthreads();
      sum += in[t];
      if (t == 2) return barrier.arrive_and_drop();
      barrier.arrive_and_wait();
      const int first = sum;
      barrier.wait(barrier.arrive());
      sum += 1;
      barrier.arrive_and_wait();
      out[t] = 10 * first + sum;)")),
              Each(68));
}

TEST_F(Asynchronous, AProducerDoesNotOvertakeItsConsumer) {
  EXPECT_THAT(first_buffer(run_threads(2, 8, R"(
      __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
      __shared__ int stages[2];
      auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state, 1);
      for (int batch = 0; batch < 8; ++batch) {
        if (t == 0) {
          pipeline.producer_acquire();
          cuda::memcpy_async(&stages[batch % 2], in + batch, cuda::aligned_size_t<4>(4), pipeline);
          pipeline.producer_commit();
        } else {
          pipeline.consumer_wait();
          out[batch] = stages[batch % 2];
          pipeline.consumer_release();
        }
      })")),
              ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
}

TEST_F(Asynchronous, AtomicsWaitAndReportWhatTheyFound) {
  EXPECT_THAT(first_buffer(run_threads(2, 5, R"(
      static cuda::atomic<int, cuda::thread_scope_block> flag;
      if (t == 1) return flag.store(7, cuda::memory_order_release);
      flag.wait(0);
      int expected = 3;
      out[0] = flag.compare_exchange_strong(expected, 9);
      out[1] = expected;
      out[2] = flag.compare_exchange_weak(expected, 9);
      out[3] = --flag;
      cuda::atomic_ref<const int*> cursor(in);
      cursor += 3;
      cursor.fetch_sub(1);
      out[4] = *in;)")),
              ElementsAre(0, 7, 1, 8, 3));
}

}  // namespace
}  // namespace kerndiff
