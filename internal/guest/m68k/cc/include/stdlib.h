/* What needs no operating system. */
#ifndef PERF_STDLIB_H
#define PERF_STDLIB_H
#include <stddef.h>
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
static __inline__ int abs(int n) { return n < 0 ? -n : n; }
static __inline__ long labs(long n) { return n < 0 ? -n : n; }
#endif
