; AFTER: statics
; A static variable's old name gives way to the one that the host knows.

target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: = external
@_ZL5scale = external addrspace(1) global i32
@_ZL5scale__static__1f2e = addrspace(1) externally_initialized global i32 0

; CHECK: store i32 1, ptr addrspace(1) @_ZL5scale__static__1f2e
define ptx_kernel void @set() "target-cpu"="sm_90" {
  store i32 1, ptr addrspace(1) @_ZL5scale
  ret void
}
