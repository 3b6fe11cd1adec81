; OPTIONS: --after=split-inductions

; CHECK: [[MOVED:%p.moved]] = phi i64 [ 0, %entry ]
; CHECK-NOT: phi ptr
; CHECK: %p = getelementptr i8, ptr %start, i64 [[MOVED]]
; CHECK: add i64 [[MOVED]], 256
define void @kernel(ptr %context) {
entry:
  %x = call i32 @heddle.thread_index(i32 0)
  %data = call ptr @heddle.module_data()
  %start = getelementptr i32, ptr %data, i32 %x
  %end = getelementptr i32, ptr %data, i32 1000
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = getelementptr i32, ptr %p, i64 64
  %again = icmp ult ptr %next, %end
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
