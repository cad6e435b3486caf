target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
define void @k(i8* %out, <3 x i32>* %in, i32 %index) {
  %vector = load <3 x i32>, <3 x i32>* %in
  %element = extractelement <3 x i32> %vector, i32 %index
  %place = and i32 %element, 3
  %to = getelementptr i8, i8* %out, i32 %place
  store i8 0, i8* %to
  ret void
}
!nvvm.annotations = !{!1}
!1 = !{void (i8*, <3 x i32>*, i32)* @k, !"kernel", i32 1}
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
