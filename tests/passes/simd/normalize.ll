; OPTIONS: --after=normalize
; A switch jumps into the middle of a loop, and two places share one trap.

; CHECK-LABEL: define void @kernel.
; CHECK-NOT: switch
; CHECK-COUNT-2: call void @heddle.trap
; CHECK-NOT: switch
define void @kernel(ptr %context) {
entry:
  %x = call i32 @heddle.thread_index(i32 0)
  %data = call ptr @heddle.module_data()
  switch i32 %x, label %top [ i32 1, label %middle
                              i32 5, label %fails ]
top:
  store i32 1, ptr %data
  br label %middle
middle:
  %again = load i1, ptr %data
  br i1 %again, label %top, label %fails
fails:
  call void @heddle.trap(i32 0)
  unreachable
}
