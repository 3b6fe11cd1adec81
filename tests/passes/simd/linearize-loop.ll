; OPTIONS: --after=linearize-branches
; A lane that leaves a loop keeps the value that it left with, while the others go round again.

; CHECK-LABEL: define internal void @kernel.region0
define void @kernel(ptr %context) {
entry:
  %x = call i32 @heddle.thread_index(i32 0)
  br label %loop
; CHECK: loop:
; CHECK: [[ACTIVE:%loop[.0-9]*]] = phi i1 [ true, %{{.*}} ], [ [[STAYING:%[0-9]+]],
; CHECK: call void @heddle.predicate(i1 [[ACTIVE]])
; CHECK: [[STAYING]] = select i1 [[ACTIVE]], i1 %again, i1 false
; CHECK: select i1 %{{[0-9]+}}, i32 %next, i32
; CHECK: call i1 @heddle.any_lane(i1 [[STAYING]])
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = mul i32 %i, 3
  %again = icmp ult i32 %next, %x
  br i1 %again, label %loop, label %exit
exit:
  %out = call ptr @heddle.module_data()
  %place = getelementptr i32, ptr %out, i32 %x
  store i32 %next, ptr %place
  ret void
}
