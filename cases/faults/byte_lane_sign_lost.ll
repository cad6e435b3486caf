target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
define void @k(i32* %out, i32* %copy, i32 %word) {
  store i32 %word, i32* %copy
  %halves = bitcast i32 %word to <2 x i16>
  %sums = add <2 x i16> %halves, <i16 3, i16 0>
  %bytes = bitcast <2 x i16> %sums to <4 x i8>
  %is_kept = icmp sge <4 x i8> %bytes, zeroinitializer
  %clamped = select <4 x i1> %is_kept, <4 x i8> %bytes, <4 x i8> zeroinitializer
  %result = bitcast <4 x i8> %clamped to i32
  store i32 %result, i32* %out
  ret void
}
!nvvm.annotations = !{!1}
!1 = !{void (i32*, i32*, i32)* @k, !"kernel", i32 1}
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
