/* Byte loops: the primes below 30,000. */
#define ROUNDS 1
#include "kernel.h"

#define LIMIT 30000

static u8 composite[LIMIT];

static u32 kernel(u16 round)
{
    u16 n, multiple, primes = 0;

    for (n = 0; n < LIMIT; n++)
        composite[n] = 0;
    for (n = 2; n < LIMIT; n++)
        if (!composite[n]) {
            primes++;
            for (multiple = n + n; multiple < LIMIT; multiple += n)
                composite[multiple] = 1;
        }
    return primes;
}
