; OPTIONS: --pass=check-addresses --cautious

; Registered memory has no guards, so each address is tested as it is.
; CHECK-LABEL: define void @kernel
; CHECK: ptrtoint ptr %array
; CHECK-NEXT: check_address
; CHECK: ptrtoint ptr %next
; CHECK-NEXT: check_address
define void @kernel(ptr %context) {
  %parameters = call ptr @heddle.parameters()
  %array = load ptr, ptr %parameters
  store i32 0, ptr %array
  %next = getelementptr i8, ptr %array, i64 4
  store i32 0, ptr %next
  ret void
}
