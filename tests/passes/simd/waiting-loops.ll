; OPTIONS: --after=suspend-waiting-loops

; CHECK-LABEL: define void @lock.
; CHECK: call void @heddle.suspend()
; CHECK-LABEL: @lock at width
define void @lock(ptr %context) {
entry:
  %mutex = call ptr @heddle.module_data()
  br label %spin
spin:
  %result = cmpxchg ptr %mutex, i32 0, i32 1 monotonic monotonic
  %won = extractvalue { i32, i1 } %result, 1
  br i1 %won, label %exit, label %spin
exit:
  ret void
}

; CHECK-LABEL: define void @retry.
; CHECK-NOT: call void @heddle.suspend()
; CHECK: ret void
define void @retry(ptr %context) {
entry:
  %cell = call ptr @heddle.module_data()
  br label %attempt
attempt:
  %expected = phi i32 [ 0, %entry ], [ %seen, %attempt ]
  %wanted = mul i32 %expected, 3
  %result = cmpxchg ptr %cell, i32 %expected, i32 %wanted monotonic monotonic
  %seen = extractvalue { i32, i1 } %result, 0
  %won = icmp eq i32 %seen, %expected
  br i1 %won, label %exit, label %attempt
exit:
  ret void
}
