target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare float @llvm.pow.f32(float, float)

define void @k(float* %out, float* %x, float* %y) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x.place = getelementptr float, float* %x, i32 %i
  %y.place = getelementptr float, float* %y, i32 %i
  %out.place = getelementptr float, float* %out, i32 %i
  %base = load float, float* %x.place
  %exponent = load float, float* %y.place
  %power = call float @llvm.pow.f32(float %base, float %exponent)
  store float %power, float* %out.place
  ret void
}

!nvvm.annotations = !{!1}
!1 = !{void (float*, float*, float*)* @k, !"kernel", i32 1}
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
