; OPTIONS: --after=split-regions

define void @kernel(ptr %context) {
  %x = call i32 @heddle.thread_index(i32 0)
  %data = call ptr @heddle.module_data()
  %place = getelementptr i32, ptr %data, i32 %x
  %own = load i32, ptr %place
  %common = load i32, ptr %data
  call void @heddle.barrier()
  call void @heddle.barrier()
  %sum = add i32 %own, %common
  store i32 %sum, ptr %place
  ret void
}

; The loaded values are saved, one for each thread and one for the block; the address is not.
; CHECK-LABEL: define internal void @kernel.region0
; CHECK-NOT: store ptr
; CHECK: store i32 %own
; CHECK: store i32 %common, ptr %block_out
; A value that only passes through stays where it is.
; CHECK-LABEL: define internal void @kernel.region1
; CHECK-SAME: {{[{]$}}
; CHECK-NOT: %gang_frame
; CHECK-NOT: %block_out
; CHECK: ret void
; CHECK-LABEL: define internal void @kernel.region2
; CHECK-DAG: call ptr @heddle.module_data()
; CHECK-DAG: load i32, ptr %block_in
; CHECK: %sum = add
