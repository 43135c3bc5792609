; AFTER: attributes
; offcc's annotation of a kernel becomes the back end's attribute, and anyone else's does not.

target triple = "nvptx64-nvidia-cuda"

@ours = private constant [23 x i8] c"offcc.nvvm.cluster_dim\00", section "llvm.metadata"
@other = private constant [13 x i8] c"nvvm.maxnreg\00", section "llvm.metadata"
@sizes = private constant { i32, i32 } { i32 4, i32 2 }, section "llvm.metadata"
@llvm.global.annotations = appending global [2 x { ptr, ptr, ptr, i32, ptr }] [
  { ptr, ptr, ptr, i32, ptr } { ptr @pairs, ptr @ours, ptr null, i32 1, ptr @sizes },
  { ptr, ptr, ptr, i32, ptr } { ptr @pairs, ptr @other, ptr null, i32 1, ptr @sizes }], section "llvm.metadata"

; CHECK: attributes #0 = { "nvvm.cluster_dim"="4,2" "target-cpu"="sm_90" }
define ptx_kernel void @pairs() "target-cpu"="sm_90" {
  ret void
}
