/* There is no input or output. This lets a file that includes the header out of habit compile. */
#ifndef PERF_STDIO_H
#define PERF_STDIO_H
#include <stddef.h>
#define EOF (-1)
int printf(const char *format, ...); /* a call is reported, with its line, when the program is linked */
#endif
