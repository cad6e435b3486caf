target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

declare void @llvm.trap()

define void @k(i32* %out, i32 %divisor) {
  %zero = icmp eq i32 %divisor, 0
  br i1 %zero, label %refuse, label %divide
refuse:
  call void @llvm.trap()
  unreachable
divide:
  %quotient = udiv i32 42, %divisor
  store i32 %quotient, i32* %out
  ret void
}

!nvvm.annotations = !{!1}
!1 = !{void (i32*, i32)* @k, !"kernel", i32 1}
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
