target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
@shared = internal addrspace(3) global <4 x i32> undef
declare void @llvm.nvvm.barrier0()
define void @k(i32* %out, i32 %index) {
  store <4 x i32> <i32 5, i32 6, i32 7, i32 8>, <4 x i32> addrspace(3)* @shared
  call void @llvm.nvvm.barrier0()
  %first = bitcast <4 x i32> addrspace(3)* @shared to <3 x i32> addrspace(3)*
  %vector = load <3 x i32>, <3 x i32> addrspace(3)* %first
  %element = extractelement <3 x i32> %vector, i32 %index
  store i32 %element, i32* %out
  ret void
}
!nvvm.annotations = !{!1}
!1 = !{void (i32*, i32)* @k, !"kernel", i32 1}
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
