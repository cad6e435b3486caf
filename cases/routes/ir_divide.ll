target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

define void @k(i32* %out, i32* %x) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x.place = getelementptr i32, i32* %x, i32 %i
  %out.place = getelementptr i32, i32* %out, i32 %i
  %value = load i32, i32* %x.place
  %result = sdiv i32 %value, 7
  store i32 %result, i32* %out.place
  ret void
}

; Link-time optimisation drops a kernel that is not listed here.
@llvm.used = appending global [1 x i8*] [i8* bitcast (void (i32*, i32*)* @k to i8*)], section "llvm.metadata"

!nvvm.annotations = !{!1}
!1 = !{void (i32*, i32*)* @k, !"kernel", i32 1}
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
