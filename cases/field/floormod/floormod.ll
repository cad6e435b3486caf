target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare float @__nv_fmodf(float, float)

; fmod has the sign of x, and floormod that of y.
define internal float @floor_remainder(float %x, float %y) {
  %rest = call float @__nv_fmodf(float %x, float %y)
  %rest.is.negative = fcmp olt float %rest, 0.0
  %y.is.negative = fcmp olt float %y, 0.0
  %signs.differ = xor i1 %rest.is.negative, %y.is.negative
  %rest.is.not.zero = fcmp one float %rest, 0.0
  %must.move = and i1 %signs.differ, %rest.is.not.zero
  %moved = fadd float %rest, %y
  %result = select i1 %must.move, float %moved, float %rest
  ret float %result
}

define void @floormod(float* %out, float* %x, float* %y) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x.place = getelementptr float, float* %x, i32 %i
  %y.place = getelementptr float, float* %y, i32 %i
  %out.place = getelementptr float, float* %out, i32 %i
  %a = load float, float* %x.place
  %b = load float, float* %y.place
  %result = call float @floor_remainder(float %a, float %b)
  store float %result, float* %out.place
  ret void
}

; floormod(x + pi, 2 * pi) - pi, with the float nearest to pi.
define void @wrap_angle(float* %out, float* %x) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x.place = getelementptr float, float* %x, i32 %i
  %out.place = getelementptr float, float* %out, i32 %i
  %angle = load float, float* %x.place
  %shifted = fadd float %angle, 0x400921FB60000000
  %rest = call float @floor_remainder(float %shifted, float 0x401921FB60000000)
  %result = fsub float %rest, 0x400921FB60000000
  store float %result, float* %out.place
  ret void
}

!nvvm.annotations = !{!1, !2}
!1 = !{void (float*, float*, float*)* @floormod, !"kernel", i32 1}
!2 = !{void (float*, float*)* @wrap_angle, !"kernel", i32 1}
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
