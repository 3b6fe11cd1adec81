; OPTIONS: --pass=separate-arrays

; CHECK-LABEL: define void @kernel
define void @kernel(ptr %context, i64 %i, i1 %flip) {
  %parameters = call ptr @heddle.parameters()
  %first = load i64, ptr %parameters
  %second.place = getelementptr i8, ptr %parameters, i64 8
  %second = load i64, ptr %second.place
; CHECK: store i32 1, {{.*}} !alias.scope [[FIRST:![0-9]+]], !noalias [[SECOND:![0-9]+]]
  %moved = add i64 %i, %first
  %in_first = inttoptr i64 %moved to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %in_first
; CHECK: store i32 2, {{.*}} !alias.scope [[SECOND]], !noalias [[FIRST]]
  %in_second = inttoptr i64 %second to ptr addrspace(1)
  store i32 2, ptr addrspace(1) %in_second
; CHECK: store i32 3, ptr addrspace(1) %by_distance, align 4{{$}}
  %distance = sub i64 %second, %first
  %by_distance = getelementptr i8, ptr addrspace(1) %in_first, i64 %distance
  store i32 3, ptr addrspace(1) %by_distance
; CHECK: store i32 4, ptr addrspace(1) %either, align 4{{$}}
  %either = select i1 %flip, ptr addrspace(1) %in_first, ptr addrspace(1) %in_second
  store i32 4, ptr addrspace(1) %either
; CHECK: store volatile i32 5, ptr addrspace(1) %in_first, align 4{{$}}
  store volatile i32 5, ptr addrspace(1) %in_first
  ret void
}
