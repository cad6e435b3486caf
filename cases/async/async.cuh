// Clusters, barriers in shared memory and bulk copies, as thin wrappers of their instructions.

#define SPECIAL(name) ([] { unsigned value; asm("mov.u32 %0, %%" name ";" : "=r"(value)); return value; }())

__device__ inline unsigned shared_address(const void* pointer) {
  return __cvta_generic_to_shared(pointer);
}

__device__ inline unsigned in_block(const void* pointer, unsigned rank) {
  unsigned address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(shared_address(pointer)), "r"(rank));
  return address;
}

template <class T>
__device__ T* pointer_in_block(T* pointer, unsigned rank) {
  asm("mapa.u64 %0, %0, %1;" : "+l"(pointer) : "r"(rank));
  return pointer;
}

__device__ inline void cluster_arrive() { asm volatile("barrier.cluster.arrive;" ::: "memory"); }
__device__ inline void cluster_wait() { asm volatile("barrier.cluster.wait;" ::: "memory"); }

__device__ inline void cluster_sync() {
  cluster_arrive();
  cluster_wait();
}

// Makes the threads' stores visible to bulk copies and wgmma, and to each other.
__device__ inline void hand_over_shared() {
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
}

struct Barrier {
  unsigned long long state;

  __device__ unsigned address() const { return shared_address(this); }

  __device__ void initialize(unsigned count) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" :: "r"(address()), "r"(count) : "memory");
  }

  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" :: "r"(address()) : "memory");
  }

  __device__ void arrive_expecting(unsigned bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" :: "r"(address()), "r"(bytes) : "memory");
  }

  __device__ void wait(unsigned parity) {
    for (unsigned is_over = 0; !is_over;) {
      asm volatile("{ .reg .pred p;\n mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [%1], %2;\n"
                   " selp.u32 %0, 1, 0, p; }" : "=r"(is_over) : "r"(address()), "r"(parity) : "memory");
    }
  }
};

__device__ inline void copy_in(void* to, const void* from, unsigned bytes, Barrier& barrier) {
  barrier.arrive_expecting(bytes);
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
               :: "r"(shared_address(to)), "l"(from), "r"(bytes), "r"(barrier.address()) : "memory");
}

__device__ inline void finish_copies() {
  asm volatile("cp.async.bulk.commit_group;\n cp.async.bulk.wait_group 0;" ::: "memory");
}

struct alignas(64) TensorMap {
  unsigned long long opaque[16];
};
