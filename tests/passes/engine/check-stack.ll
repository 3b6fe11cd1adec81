; OPTIONS: --pass=check-stack

; CHECK-LABEL: @recursive
; CHECK: @llvm.stacksave
; CHECK: @heddle.trap
; CHECK: call void @recursive
define void @recursive(ptr %context) {
  call void @recursive(ptr %context)
  ret void
}

; CHECK-LABEL: @dynamic
; CHECK-NEXT: %fixed = alloca
; CHECK: @heddle.trap
; CHECK: %variable = alloca
define void @dynamic(ptr %context, i32 %count) {
  %fixed = alloca [8 x i32]
  %variable = alloca i32, i32 %count
  ret void
}
