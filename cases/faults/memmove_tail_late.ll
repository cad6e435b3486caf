target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
declare void @llvm.memmove.p0i8.p0i8.i32(i8*, i8*, i32, i1)
define void @k(i8* %bytes, i32 %count) {
  %to = getelementptr i8, i8* %bytes, i32 4
  call void @llvm.memmove.p0i8.p0i8.i32(i8* align 4 %to, i8* align 4 %bytes, i32 %count, i1 false)
  ret void
}
!nvvm.annotations = !{!1}
!1 = !{void (i8*, i32)* @k, !"kernel", i32 1}
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
