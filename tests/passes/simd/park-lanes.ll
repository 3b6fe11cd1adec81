; OPTIONS: --after=park-lanes

; CHECK: stuck:
; CHECK-NEXT: call void @heddle.trap
; CHECK: park:
; CHECK-NEXT: call void @heddle.suspend()
; CHECK: gathered:
; CHECK: call void @heddle.warp_sync(i32 -1)
; The first has gathered the whole warp.
; CHECK-NEXT: call void @heddle.warp_sync(i32 -1)
; CHECK: @kernel at width 32
define void @kernel(ptr %context) {
entry:
  %x = call i32 @heddle.thread_index(i32 0)
  %parameters = call ptr @heddle.parameters()
  %data = load ptr addrspace(1), ptr %parameters
  %flag.wide = sext i32 %x to i64
  %flag = getelementptr i32, ptr addrspace(1) %data, i64 %flag.wide
  br label %wait
wait:
  %seen = load volatile i32, ptr addrspace(1) %flag
  %is_clear = icmp eq i32 %seen, 0
  br i1 %is_clear, label %wait, label %done
done:
  call void @heddle.warp_sync(i32 -1)
  call void @heddle.warp_sync(i32 -1)
  ret void
}
