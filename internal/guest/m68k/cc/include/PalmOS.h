/* The Palm SDK's basic types. There is no operating system behind them. */
#ifndef PERF_PALMOS_H
#define PERF_PALMOS_H
typedef signed char Int8;
typedef short Int16;
typedef long Int32;
typedef unsigned char UInt8;
typedef unsigned short UInt16;
typedef unsigned long UInt32;

typedef UInt8 Boolean;
typedef char Char;
typedef UInt16 WChar;
typedef UInt16 Err;
typedef Int16 Coord;
typedef void *MemPtr;

#ifndef NULL
#define NULL ((void *)0)
#endif
#ifndef true
#define true 1
#define false 0
#endif
#define errNone 0
#endif
