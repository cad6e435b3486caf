// The words of portable_kernels.h in OpenCL, which follows this text.

#define KERNEL kernel void
#define GLOBAL global
#define SHARED local
#define THREAD(axis) ((unsigned)get_local_id(axis))
#define BLOCK(axis) ((unsigned)get_group_id(axis))
#define BLOCK_SIZE(axis) ((unsigned)get_local_size(axis))
#define BLOCKS(axis) ((unsigned)get_num_groups(axis))
#define INDEX(axis) ((unsigned)get_global_id(axis))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define ATOMIC_ADD atomic_add
