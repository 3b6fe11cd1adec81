; OPTIONS: --after=widen

; CHECK-LABEL: define internal void @kernel.region0
; CHECK: [[AHEAD:%[0-9]+]] = getelementptr i8, ptr addrspace(1) [[ROW:%[a-z0-9]+]], i64 128
; CHECK: call void @llvm.prefetch.p1(ptr addrspace(1) [[AHEAD]]
; CHECK: store <8 x i32> zeroinitializer, ptr addrspace(1) [[ROW]]
define void @kernel(ptr %context) {
entry:
  %x = call i32 @heddle.thread_index(i32 0)
  %blocks = call i32 @heddle.grid_size(i32 0)
  %step = shl i32 %blocks, 6
  %parameters = call ptr @heddle.parameters()
  %data = load ptr addrspace(1), ptr %parameters
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %next, %loop ]
  %wide = sext i32 %i to i64
  %place = getelementptr i32, ptr addrspace(1) %data, i64 %wide
  store i32 0, ptr addrspace(1) %place
  %next = add i32 %i, %step
  %again = icmp slt i32 %next, 1000
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
