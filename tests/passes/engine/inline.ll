; OPTIONS: --pass=inline

; CHECK-NOT: @leaf
define internal void @leaf(ptr %context) {
  call void @heddle.barrier()
  ret void
}

; CHECK-LABEL: define internal void @recursive
; CHECK-NEXT: @heddle.barrier
; CHECK-NEXT: call void @recursive
define internal void @recursive(ptr %context) {
  call void @leaf(ptr %context)
  call void @recursive(ptr %context)
  ret void
}

define internal void @__heddle_slow_path(ptr %context) {
  ret void
}

; CHECK-LABEL: define void @kernel
; CHECK-NEXT: @heddle.barrier
; CHECK-NEXT: call void @recursive
; CHECK-NEXT: call void @__heddle_slow_path
define void @kernel(ptr %context) {
  call void @leaf(ptr %context)
  call void @recursive(ptr %context)
  call void @__heddle_slow_path(ptr %context)
  ret void
}
