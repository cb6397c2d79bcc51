/* Sizes and the null pointer. */
#ifndef PERF_STDDEF_H
#define PERF_STDDEF_H
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#ifndef NULL
#define NULL ((void *)0)
#endif
#define offsetof(type, member) ((size_t)(unsigned long)&((type *)0)->member)
#endif
