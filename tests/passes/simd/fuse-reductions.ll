; OPTIONS: --after=fuse-blocks --block=64,1,1

; The blocks share one shared window, so each must have it to itself from the first store on.
; CHECK: call void @heddle.pause()
; CHECK: call void @heddle.barrier()
; CHECK-NEXT: store i32
; CHECK-NEXT: call void @heddle.barrier()
define void @kernel(ptr %context) {
entry:
  %x = call i32 @heddle.thread_index(i32 0)
  %parameters = call ptr @heddle.parameters()
  %window = call ptr @heddle.shared_window()
  %slot = getelementptr i32, ptr %window, i32 %x
  %data = load ptr addrspace(1), ptr %parameters
  %blocks = call i32 @heddle.grid_size(i32 0)
  %step = shl i32 %blocks, 6
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %place.wide = sext i32 %i to i64
  %place = getelementptr i32, ptr addrspace(1) %data, i64 %place.wide
  %value = load i32, ptr addrspace(1) %place
  %total = add i32 %sum, %value
  %next = add i32 %i, %step
  %again = icmp slt i32 %next, 1000
  br i1 %again, label %loop, label %exit
exit:
  store i32 %total, ptr %slot
  call void @heddle.barrier()
  ret void
}
