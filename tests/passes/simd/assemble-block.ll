; OPTIONS: --after=assemble-block

; A barrier that all threads reach together ends one loop over the gangs and starts another.
; CHECK-LABEL: define void @uniform
; CHECK-NOT: sweep:
; CHECK-COUNT-2: icmp ult i32 %{{[0-9]+}}, 8
; CHECK-LABEL: @uniform at width
define void @uniform(ptr %context) {
  call void @heddle.barrier()
  ret void
}

; If they may not, a dispatcher tracks which lanes wait where.
; CHECK-LABEL: define void @divergent
; CHECK: sweep:
; CHECK: release:
define void @divergent(ptr %context) {
entry:
  %x = call i32 @heddle.thread_index(i32 0)
  %odd = trunc i32 %x to i1
  br i1 %odd, label %early, label %late
early:
  call void @heddle.barrier()
  br label %late
late:
  call void @heddle.barrier()
  ret void
}
