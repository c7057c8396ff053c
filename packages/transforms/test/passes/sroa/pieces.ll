; RUN: wyrm opt -S -passes=sroa %s | FileCheck %s
target datalayout = "e-i64:64-ni:1"

; The pointer passes through two copies as a pointer, and the padding that nothing wrote is not copied.
; CHECK-LABEL: define void @copies(
; CHECK-NEXT:    store i8 %tag, ptr %out, align 8
; CHECK-NEXT:    [[AT:%.*]] = getelementptr inbounds i8, ptr %out, i64 8
; CHECK-NEXT:    store ptr %p, ptr [[AT]], align 8
; CHECK-NEXT:    ret void
define void @copies(i8 %tag, ptr %p, ptr %out) {
  %middle = alloca [16 x i8]
  %first = alloca { i8, ptr }
  store i8 %tag, ptr %first
  %field = getelementptr { i8, ptr }, ptr %first, i32 0, i32 1
  store ptr %p, ptr %field
  call void @llvm.memcpy.p0.p0.i64(ptr %middle, ptr %first, i64 16, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr align 8 %out, ptr %middle, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: define float @punned(
; CHECK-NEXT:    %v = bitcast i32 %n to float
; CHECK-NEXT:    ret float %v
define float @punned(i32 %n) {
  %x = alloca i32
  store i32 %n, ptr %x
  %v = load float, ptr %x
  ret float %v
}

; CHECK-LABEL: define <2 x float> @lanes(
; CHECK-NEXT:    [[LOW:%.*]] = insertelement <2 x float> undef, float %a, i32 0
; CHECK-NEXT:    insertelement <2 x float> [[LOW]], float %b, i32 1
define <2 x float> @lanes(float %a, float %b) {
  %x = alloca { float, float }
  %y = getelementptr float, ptr %x, i64 1
  store float %a, ptr %x
  store float %b, ptr %y
  %v = load <2 x float>, ptr %x
  ret <2 x float> %v
}

; If %d is poison, the byte stored over it must still be read back.
; CHECK-LABEL: define i8 @overwrites_poison(
; CHECK-NEXT:    freeze double %d
; CHECK-NOT:     alloca
; CHECK:         ret i8
define i8 @overwrites_poison(double %d) {
  %x = alloca double
  store double %d, ptr %x
  store i8 1, ptr %x
  %v = load i8, ptr %x
  ret i8 %v
}

; CHECK-LABEL: define { ptr addrspace(1), i16 } @filled(
; CHECK-NEXT:    insertvalue {{.*}} poison, ptr addrspace(1) null, 0
; CHECK-NEXT:    insertvalue {{.*}}, i16 257, 1
define { ptr addrspace(1), i16 } @filled() {
  %x = alloca [1000 x i8]
  %y = getelementptr i8, ptr %x, i64 8
  call void @llvm.memset.p0.i64(ptr %x, i8 0, i64 1000, i1 false)
  call void @llvm.memset.p0.i64(ptr %y, i8 1, i64 100, i1 false)
  %v = load { ptr addrspace(1), i16 }, ptr %x
  ret { ptr addrspace(1), i16 } %v
}

; CHECK-LABEL: define i32 @rest_stays(
; CHECK-NEXT:    [[REST:%.*]] = alloca [99 x i32], align 4
; CHECK-NEXT:    call void @llvm.lifetime.start.p0(ptr [[REST]])
; CHECK-NEXT:    [[HEAD:%.*]] = load i32, ptr %p
; CHECK:         call void @llvm.memcpy.p0.p0.i64(ptr align 4 [[REST]], ptr align 1 {{.*}}, i64 396, i1 false)
; CHECK:         ret i32 [[HEAD]]
define i32 @rest_stays(ptr %p, ptr %q) {
  %x = alloca [100 x i32], align 16
  call void @llvm.lifetime.start.p0(ptr %x)
  call void @llvm.memcpy.p0.p0.i64(ptr %x, ptr %p, i64 400, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %x, i64 400, i1 false)
  %v = load i32, ptr %x
  ret i32 %v
}

; CHECK-LABEL: define void @kept(
; CHECK-NEXT:    %indexed = alloca [2 x i32]
; CHECK-NEXT:    %volatile = alloca [2 x i32]
; CHECK-NEXT:    %escapes = alloca [2 x i32]
; CHECK-NEXT:    %overrun = alloca [2 x i32]
; CHECK-NEXT:    %non_integral = alloca [2 x i32]
; CHECK-NEXT:    %scalable = alloca <vscale x 2 x i32>
; CHECK-NOT:     ptrtoint
define void @kept(i64 %i, ptr %p, ptr addrspace(1) %managed) {
  %indexed = alloca [2 x i32]
  %volatile = alloca [2 x i32]
  %escapes = alloca [2 x i32]
  %overrun = alloca [2 x i32]
  %non_integral = alloca [2 x i32]
  %scalable = alloca <vscale x 2 x i32>
  %at = getelementptr i32, ptr %indexed, i64 %i
  store i32 0, ptr %at
  call void @llvm.memset.p0.i64(ptr %volatile, i8 0, i64 4, i1 true)
  store ptr %escapes, ptr %p
  store i128 0, ptr %overrun
  store ptr addrspace(1) %managed, ptr %non_integral
  %bits = load i64, ptr %non_integral
  store i32 0, ptr %scalable
  ret void
}
