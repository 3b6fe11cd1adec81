; OPTIONS: --pass=recover-pointers

; CHECK-LABEL: @through_a_loop
; CHECK-NOT: ptrtoint
; CHECK: [[P:%[0-9]+]] = phi ptr [ %array, %entry ], [ [[NEXT:%[0-9]+]], %loop ]
; CHECK: store i32 0, ptr [[P]]
; CHECK: [[NEXT]] = getelementptr i8, ptr [[P]], i64 4
define void @through_a_loop(ptr %context, i1 %again) {
entry:
  %array = alloca [8 x i32]
  %start = ptrtoint ptr %array to i64
  br label %loop
loop:
  %address = phi i64 [ %start, %entry ], [ %next, %loop ]
  %pointer = inttoptr i64 %address to ptr
  store i32 0, ptr %pointer
  %next = add i64 4, %address
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; An address that may be anything else stays an integer.
; CHECK-LABEL: @local_or_unknown
; CHECK: inttoptr i64 %address
define void @local_or_unknown(ptr %context, i1 %which, i64 %unknown) {
  %array = alloca [8 x i32]
  %start = ptrtoint ptr %array to i64
  %address = select i1 %which, i64 %start, i64 %unknown
  %pointer = inttoptr i64 %address to ptr
  store i32 0, ptr %pointer
  ret void
}

; CHECK-LABEL: @difference_as_offset
; CHECK: getelementptr i8, ptr %other, i64 %length
define void @difference_as_offset(ptr %context, i64 %n) {
  %array = alloca [8 x i32]
  %other = alloca [8 x i32]
  %begin = ptrtoint ptr %array to i64
  %end = add i64 %begin, %n
  %length = sub i64 %end, %begin
  %base = ptrtoint ptr %other to i64
  %address = add i64 %length, %base
  %pointer = inttoptr i64 %address to ptr
  store i32 0, ptr %pointer
  ret void
}
