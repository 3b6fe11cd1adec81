; OPTIONS: --after=widen
; The lanes' copies of a local array are interleaved, so a uniform index is one vector access.

; CHECK-LABEL: define internal void @kernel.region0
; CHECK: call ptr @heddle.frame()
; CHECK: store <8 x i32>
; CHECK: load <8 x i32>
; CHECK-NOT: lanes.done
; CHECK: ret void
define void @kernel(ptr %context) {
  %array = alloca [16 x i32], align 4
  %x = call i32 @heddle.thread_index(i32 0)
  %i = call i32 @heddle.block_index(i32 0)
  %j = call i32 @heddle.block_index(i32 1)
  %written = getelementptr i32, ptr %array, i32 %i
  store i32 %x, ptr %written
  %read = getelementptr i32, ptr %array, i32 %j
  %value = load i32, ptr %read
  %data = call ptr @heddle.module_data()
  %wide = zext i32 %x to i64
  %out = getelementptr i32, ptr %data, i64 %wide
  store i32 %value, ptr %out
  ret void
}
