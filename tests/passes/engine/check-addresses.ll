; OPTIONS: --pass=check-addresses

; CHECK-LABEL: @small_index
; CHECK-NOT: check_address
define void @small_index(ptr %context, i32 %i) {
  %parameters = call ptr @heddle.parameters()
  %array = load ptr, ptr %parameters
  %element = getelementptr [4 x float], ptr %array, i32 %i, i32 3
  store float 0.0, ptr %element
  ret void
}

; CHECK-LABEL: @large_index
; CHECK: check_address
define void @large_index(ptr %context, i32 %i) {
  %parameters = call ptr @heddle.parameters()
  %array = load ptr, ptr %parameters
  %element = getelementptr [4096 x i8], ptr %array, i32 %i
  store i8 0, ptr %element
  ret void
}

; One test of the root covers the accesses that it dominates, and no others.
; CHECK-LABEL: @unknown_root
; CHECK: then:
; CHECK-NEXT: check_address(i64 %root)
; CHECK: join:
; CHECK-NEXT: check_address(i64 %root)
; CHECK-NOT: check_address
define void @unknown_root(ptr %context, i64 %root, i32 %i, i1 %which) {
  %wide = zext i32 %i to i64
  %address = add i64 %root, %wide
  %first = inttoptr i64 %address to ptr addrspace(1)
  %second = getelementptr i8, ptr addrspace(1) %first, i64 -100
  br i1 %which, label %then, label %join
then:
  store i8 0, ptr addrspace(1) %first
  br label %join
join:
  store i8 1, ptr addrspace(1) %first
  store i8 2, ptr addrspace(1) %second
  ret void
}

; CHECK-LABEL: @swapped_buffers_and_an_induction
; CHECK-NOT: check_address
define void @swapped_buffers_and_an_induction(ptr %context, i32 %step, i1 %again) {
entry:
  %parameters = call ptr @heddle.parameters()
  %a = load ptr, ptr %parameters
  %second = getelementptr i8, ptr %parameters, i64 8
  %b = load ptr, ptr %second
  %wide_step = zext i32 %step to i64
  br label %loop
loop:
  %from = phi ptr [ %a, %entry ], [ %to, %loop ]
  %to = phi ptr [ %b, %entry ], [ %from, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i32 0, ptr %to
  %element = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %element
  %next = add i64 %i, %wide_step
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; A pointer that is not used on every iteration can step over the guard.
; CHECK-LABEL: @skipping_induction
; CHECK: check_address
define void @skipping_induction(ptr %context, i1 %now, i1 %again) {
entry:
  %start = call ptr @heddle.module_data()
  br label %loop
loop:
  %pointer = phi ptr [ %start, %entry ], [ %next, %latch ]
  br i1 %now, label %access, label %latch
access:
  store i8 0, ptr %pointer
  br label %latch
latch:
  %next = getelementptr i8, ptr %pointer, i64 1000000
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
