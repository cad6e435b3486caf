target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
define weak <2 x i8> @same(<2 x i8> %pair) noinline {
  ret <2 x i8> %pair
}
define void @k(<2 x i8>* %out, <2 x i8>* %in) {
  %pair = load <2 x i8>, <2 x i8>* %in
  %back = call <2 x i8> @same(<2 x i8> %pair)
  store <2 x i8> %back, <2 x i8>* %out
  ret void
}
!nvvm.annotations = !{!1}
!1 = !{void (<2 x i8>*, <2 x i8>*)* @k, !"kernel", i32 1}
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
