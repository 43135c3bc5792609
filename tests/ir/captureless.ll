; AFTER: worksharing
; A body that uses nothing but its counter gets a null pointer for its captures.

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define void @loop(
; CHECK: call void @__kmpc_for_static_loop_4u(ptr null, ptr @loop_body, ptr null,
; CHECK-NOT: call void @use
; CHECK-LABEL: define internal void @loop_body(i32 %0, ptr %1)
; CHECK: call void @use(
define void @loop(i32 %last) "target-cpu"="sm_90" {
entry:
  %counter = alloca i32
  %is_last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  store i32 0, ptr %lower
  store i32 %last, ptr %upper
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 34, ptr %is_last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 1)
  %first = load i32, ptr %lower
  store i32 %first, ptr %counter
  br label %test

test:
  %now = load i32, ptr %counter
  %end = load i32, ptr %upper
  %more = icmp sle i32 %now, %end
  br i1 %more, label %body, label %exit

body:
  %index = load i32, ptr %counter
  call void @use(i32 %index)
  br label %step

step:
  %old = load i32, ptr %counter
  %new = add i32 %old, 1
  store i32 %new, ptr %counter
  br label %test

exit:
  call void @__kmpc_for_static_fini(ptr null, i32 0)
  ret void
}

declare void @use(i32)
declare void @__kmpc_for_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)
declare void @__kmpc_for_static_fini(ptr, i32)
