; OPTIONS: --after=assign-lanes --block=4,6,1
; Two rows of four threads share a gang of eight.

; CHECK: [[GANG:%[0-9]+]] = call i32 @heddle.gang_index()
; CHECK: [[LANE:%[0-9]+]] = call i32 @heddle.gang_lane()
; CHECK-DAG: [[ROW:%[0-9]+]] = lshr i32 [[LANE]], 2
; CHECK-DAG: [[FIRST:%[0-9]+]] = mul i32 [[GANG]], 2
; CHECK-DAG: [[Y:%[0-9]+]] = add i32 [[FIRST]], [[ROW]]
; CHECK-DAG: [[X:%[0-9]+]] = and i32 [[LANE]], 3
; CHECK: sub i32 [[X]], [[Y]]
define void @kernel(ptr %context) {
  %x = call i32 @heddle.thread_index(i32 0)
  %y = call i32 @heddle.thread_index(i32 1)
  %difference = sub i32 %x, %y
  %data = call ptr @heddle.module_data()
  store i32 %difference, ptr %data
  ret void
}
