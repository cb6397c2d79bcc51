/* Truth values. */
#ifndef PERF_STDBOOL_H
#define PERF_STDBOOL_H
#if __GNUC__ < 3
typedef unsigned char bool;
#elif __STDC_VERSION__ < 202311L
#define bool _Bool
#endif
#ifndef true
#define true 1
#define false 0
#endif
#endif
