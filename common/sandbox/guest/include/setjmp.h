// wasi-libc has none. The compiler turns these calls into those of guest/jump.c.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned long jmp_buf[4];
typedef jmp_buf sigjmp_buf;

__attribute__((returns_twice)) int setjmp(jmp_buf place);
__attribute__((noreturn)) void longjmp(jmp_buf place, int value);

#define setjmp setjmp
#define _setjmp setjmp
#define _longjmp longjmp
#define sigsetjmp(place, save_mask) setjmp(place)
#define siglongjmp longjmp

#ifdef __cplusplus
}
#endif
