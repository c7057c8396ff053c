; The release in the landing pad must go with the pair, or the pair must stay.
; PRINTS: 1 -1
define void @trap() personality ptr @__gxx_personality_v0 {
  %p = call ptr @new(i64 1)
  call void @rc.nonshared_acquire(ptr %p) ; SPRUNG:
  invoke void @throw_if(i64 1) to label %normal unwind label %pad
normal:
  call void @rc.nonshared_release(ptr %p) ; SPRUNG:
  br label %end
pad:
  %thrown = landingpad { ptr, i32 } catch ptr null
  call void @rc.nonshared_release(ptr %p)
  %exception = extractvalue { ptr, i32 } %thrown, 0
  call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  br label %end
end:
  call void @use(ptr %p)
  call void @rc.nonshared_release(ptr %p)
  ret void
}
