; OPTIONS: --after=widen

; CHECK-LABEL: define internal void @kernel.region0
define void @kernel(ptr %context) {
  %x = call i32 @heddle.thread_index(i32 0)
  %counter = call ptr @heddle.module_data()
; A gang adds to one counter once.
; CHECK: [[SUM:%[0-9]+]] = call i32 @llvm.vector.reduce.add.v8i32
; CHECK: atomicrmw add ptr %counter, i32 [[SUM]]
  atomicrmw add ptr %counter, i32 %x monotonic
; Shared memory belongs to one core.
; CHECK-NOT: atomicrmw
; CHECK: ret void
  %shared = call ptr @heddle.shared_window()
  %bin = urem i32 %x, 13
  %place = getelementptr i32, ptr %shared, i32 %bin
  atomicrmw add ptr %place, i32 1 monotonic
  ret void
}
