target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
@shared = internal addrspace(3) global [26 x i8] undef
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
define void @move(i8* %bytes) noinline {
  %from = getelementptr i8, i8* %bytes, i32 17
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %bytes, i8* %from, i64 9, i1 false)
  ret void
}
define void @k(i8* %global, i32 %is_global) {
  %other = addrspacecast [26 x i8] addrspace(3)* @shared to i8*
  %choice = icmp ne i32 %is_global, 0
  %bytes = select i1 %choice, i8* %global, i8* %other
  call void @move(i8* %bytes)
  ret void
}
!nvvm.annotations = !{!1}
!1 = !{void (i8*, i32)* @k, !"kernel", i32 1}
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
