; RUN: wyrm opt -S -passes=instsimplify %s | FileCheck %s
declare void @use(...)

; CHECK-LABEL: define void @floats(
; CHECK:         @use(float %x, float %plus, float %x, i1 %equal, i1 true, double 2.500000e+00, double -3.000000e+00)
define void @floats(float %x) {
  %minus = fadd float %x, -0.0
  %plus = fadd float %x, 0.0
  %loose = fadd nsz float 0.0, %x
  %equal = fcmp oeq float %x, %x
  %unordered = fcmp ueq float %x, %x
  %size = call double @llvm.fabs.f64(double -2.5)
  %floor = call double @llvm.floor.f64(double -2.5)
  call void (...) @use(float %minus, float %plus, float %loose, i1 %equal, i1 %unordered, double %size, double %floor)
  ret void
}

; CHECK-LABEL: define i1 @flushed(
; CHECK-NEXT:    fcmp oeq
define i1 @flushed() "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fcmp oeq double 0x0000000000000001, 0.0
  ret i1 %r
}

; CHECK-LABEL: define void @members(
; CHECK:         @use(i32 %x, { ptr, i32 } %pair, i32 %x, i1 false, <2 x i32> %v, i32 67305985)
define void @members({ ptr, i32 } %pair, i32 %x, <2 x i32> %v, i8 %small) {
  %set = insertvalue { ptr, i32 } %pair, i32 %x, 1
  %both = insertvalue { ptr, i32 } %set, ptr null, 0
  %field = extractvalue { ptr, i32 } %both, 1
  %first = extractvalue { ptr, i32 } %pair, 0
  %second = extractvalue { ptr, i32 } %pair, 1
  %half = insertvalue { ptr, i32 } poison, ptr %first, 0
  %whole = insertvalue { ptr, i32 } %half, i32 %second, 1
  %with = insertelement <2 x i32> %v, i32 %x, i64 1
  %lane = extractelement <2 x i32> %with, i32 1
  %wide = zext i8 %small to i32
  %product = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %wide, i32 1000)
  %overflows = extractvalue { i32, i1 } %product, 1
  %all = and <2 x i32> %v, splat (i32 -1)
  %swapped = call i32 @llvm.bswap.i32(i32 u0x01020304)
  call void (...) @use(i32 %field, { ptr, i32 } %whole, i32 %lane, i1 %overflows, <2 x i32> %all, i32 %swapped)
  ret void
}

; %late does not dominate its phi, and %risky may be poison where its phi was only undef.
; CHECK-LABEL: define void @phis(
; CHECK:         @use(i32 %risky, i32 %safe, i32 %c, i32 %d)
define void @phis(i1 %go, i32 noundef %safe, i32 %risky) {
entry:
  br i1 %go, label %side, label %end
side:
  %late = add i32 %safe, 1
  br label %end
end:
  %a = phi i32 [ %risky, %entry ], [ poison, %side ]
  %b = phi i32 [ undef, %entry ], [ %safe, %side ]
  %c = phi i32 [ poison, %entry ], [ %late, %side ]
  %d = phi i32 [ undef, %entry ], [ %risky, %side ]
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
dead:
  %self = add i32 %self, 0
  br label %dead
}

declare double @llvm.fabs.f64(double)
declare double @llvm.floor.f64(double)
declare i32 @llvm.bswap.i32(i32)
declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32)
