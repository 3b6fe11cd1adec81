; OPTIONS: --pass=check-alignment

; CHECK-LABEL: define void @kernel
define void @kernel(ptr %context, i64 %i) {
  %parameters = call ptr @heddle.parameters()
  %array = load ptr, ptr %parameters
  %third = getelementptr i8, ptr %parameters, i64 16
  %offset = load i64, ptr %third
; CHECK-NOT: @heddle.trap
; CHECK: store i32 1
  %scaled = shl i64 %i, 2
  %aligned = getelementptr i8, ptr %array, i64 %scaled
  store i32 1, ptr %aligned
; CHECK: trunc i64 %offset to i8
; CHECK: @heddle.trap(i32 2)
; CHECK: store i32 2
  %by_parameter = getelementptr i8, ptr %aligned, i64 %offset
  store i32 2, ptr %by_parameter
; CHECK: br i1 true
; CHECK: store i32 3
  %by_constant = getelementptr i8, ptr %aligned, i64 2
  store i32 3, ptr %by_constant
  ret void
}
