; OPTIONS: --pass=bound-indices --block=0,1,1

; CHECK-LABEL: define void @kernel
define void @kernel(ptr %context, ptr %out) {
; CHECK: %x = call range(i32 0, 1024) i32 @heddle.thread_index(i32 0)
  %x = call i32 @heddle.thread_index(i32 0)
; CHECK: %row = call range(i32 0, 65535) i32 @heddle.block_index(i32 1)
  %row = call i32 @heddle.block_index(i32 1)
; CHECK-NEXT: add i32 0, 1
  %y = call i32 @heddle.thread_index(i32 1)
  %height = call i32 @heddle.block_size(i32 1)
  %sum = add i32 %y, %height
  ret void
}
