; OPTIONS: --after=linearize-branches

; CHECK-LABEL: define internal void @kernel.region0
define void @kernel(ptr %context) {
entry:
  %x = call i32 @heddle.thread_index(i32 0)
  %out = call ptr @heddle.module_data()
  %n = load i32, ptr %out
  %inside = icmp ult i32 %x, %n
  br i1 %inside, label %sum, label %join

; The divergent branch becomes a mask, and the gang skips the arm if it is empty.
; CHECK: call i1 @heddle.any_lane(i1 %inside)
; The loop under it stays an ordinary loop.
; CHECK: sum:
; CHECK: call void @heddle.predicate(i1 %inside)
; CHECK-NOT: select
; CHECK: br i1 %again
sum:
  %i = phi i32 [ 0, %entry ], [ %next, %sum ]
  %total = phi i32 [ %x, %entry ], [ %more, %sum ]
  %more = mul i32 %total, %total
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %sum, label %join

; CHECK: select i1 %inside, i32
; All lanes are together again at the join.
; CHECK: join:
; CHECK: call void @heddle.predicate(i1 true)
; CHECK: store i32
join:
  %result = phi i32 [ 7, %entry ], [ %more, %sum ]
  %place = getelementptr i32, ptr %out, i32 %x
  store i32 %result, ptr %place
  ret void
}
