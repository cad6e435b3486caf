target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
define weak <16 x i1> @same(<16 x i1> %truths) noinline {
  ret <16 x i1> %truths
}
define void @k(<16 x i8>* %bytes) {
  %before = load <16 x i8>, <16 x i8>* %bytes
  %truths = icmp ne <16 x i8> %before, zeroinitializer
  %back = call <16 x i1> @same(<16 x i1> %truths)
  %after = zext <16 x i1> %back to <16 x i8>
  store <16 x i8> %after, <16 x i8>* %bytes
  ret void
}
!nvvm.annotations = !{!1}
!1 = !{void (<16 x i8>*)* @k, !"kernel", i32 1}
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
