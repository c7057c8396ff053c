%"class.shape<2>" = type <{ i32 (...)**, <2 x float> }>

@vtable = linkonce_odr unnamed_addr constant { [2 x i8*] } { [2 x i8*] [i8* null, i8* bitcast (float (%"class.shape<2>"*)* @area to i8*)] }
@shape = internal global %"class.shape<2>" <{ i32 (...)** bitcast (i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @vtable, i32 0, inrange i32 0, i32 1) to i32 (...)**), <2 x float> <float 2.0, float 3.0> }>, align 8

define internal noundef float @area(%"class.shape<2>"* noundef nonnull align 8 dereferenceable(16) %0) mustprogress readonly align 2 {
  %2 = getelementptr inbounds %"class.shape<2>", %"class.shape<2>"* %0, i64 0, i32 1
  %3 = load <2 x float>, <2 x float>* %2, align 8
  %4 = shufflevector <2 x float> %3, <2 x float> poison, <2 x i32> <i32 1, i32 undef>
  %5 = fmul nnan <2 x float> %3, %4
  %6 = extractelement <2 x float> %5, i64 0
  ret float %6
}

define i32 @main() {
  %1 = load float (%"class.shape<2>"*)**, float (%"class.shape<2>"*)*** bitcast (%"class.shape<2>"* @shape to float (%"class.shape<2>"*)***), align 8
  %2 = load float (%"class.shape<2>"*)*, float (%"class.shape<2>"*)** %1, align 8
  %3 = call noundef float %2(%"class.shape<2>"* @shape)
  %4 = fptosi float %3 to i32
  %5 = freeze i32 %4
  switch i32 %5, label %6 [
    i32 6, label %7
  ]

6:
  br label %7

7:
  %8 = phi i32 [ 0, %0 ], [ udiv (i32 1, i32 ptrtoint (%"class.shape<2>"* @shape to i32)), %6 ]
  ret i32 %8
}
