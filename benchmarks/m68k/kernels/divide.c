/* Division: greatest common divisors by Euclid's method. */
#define ROUNDS 1
#include "kernel.h"

static u32 kernel(u16 round)
{
    u32 sum = 0;
    u16 n;

    for (n = 1; n <= 10000; n++) {
        u16 a = 30030, b = n + round;
        while (b != 0) {
            u16 rest = a % b;
            a = b;
            b = rest;
        }
        sum += a;
    }
    return sum;
}
