/* Deep recursion: the 24th Fibonacci number. */
#define ROUNDS 1
#include "kernel.h"

static __attribute__((noipa, optimize("no-optimize-sibling-calls"))) u32 fib(s16 n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

static u32 kernel(u16 round)
{
    return fib(24);
}
