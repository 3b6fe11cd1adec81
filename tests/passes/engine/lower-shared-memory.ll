; OPTIONS: --pass=lower-shared-memory

; The constant is added after the extension, where it can be the instruction's displacement.
; CHECK-LABEL: define void @kernel
; CHECK: [[WIDE:%[0-9]+]] = sext i32 %offset to i64
; CHECK: [[BASE:%[0-9]+]] = getelementptr i8, ptr {{%[0-9]+}}, i64 [[WIDE]]
; CHECK: [[ADDRESS:%[0-9]+]] = getelementptr i8, ptr [[BASE]], i64 64
; CHECK: store i32 0, ptr [[ADDRESS]]
define void @kernel(ptr %context, i32 %offset) {
  %sum = add i32 %offset, 64
  %pointer = inttoptr i32 %sum to ptr addrspace(3)
  store i32 0, ptr addrspace(3) %pointer
  ret void
}
