target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
define void @k(float* %out, float %dividend, float %divisor) {
  %rest = frem float %dividend, %divisor
  store float %rest, float* %out
  ret void
}
!nvvm.annotations = !{!1}
!1 = !{void (float*, float, float)* @k, !"kernel", i32 1}
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
