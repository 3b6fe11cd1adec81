; OPTIONS: --pass=interleave-threads

; CHECK-LABEL: @spin
; CHECK: @heddle.active_mask
; CHECK-NEXT: load volatile
; CHECK: loop.again:
; CHECK-NEXT: @heddle.yield
define void @spin(ptr %context, ptr %flag) {
entry:
  br label %check
check:
  %value = load volatile i32, ptr %flag
  br label %loop
loop:
  %old = atomicrmw xchg ptr %flag, i32 1 monotonic
  %taken = icmp ne i32 %old, 0
  br i1 %taken, label %latch, label %exit
latch:
  br label %loop
exit:
  ret void
}

; Nothing here can depend on another thread.
; CHECK-LABEL: @histogram
; CHECK-NOT: @heddle.
; CHECK: ret void
define void @histogram(ptr %context, ptr %bin, i1 %again) {
entry:
  br label %loop
loop:
  atomicrmw add ptr %bin, i32 1 monotonic
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
