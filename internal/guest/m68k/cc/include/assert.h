/* A failed assertion stops the program at its line. */
#ifndef PERF_ASSERT_H
#define PERF_ASSERT_H
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : __builtin_trap())
#endif
#endif
