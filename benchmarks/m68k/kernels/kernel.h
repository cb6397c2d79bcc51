/* The kernels give the same answer with an int of 16 bits or 32, so they run natively too. */
#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef int16_t s16;
typedef uint32_t u32;

/* volatile keeps the compiler from working a kernel out ahead, or only once. */
static volatile u16 rounds = ROUNDS;

static __attribute__((noipa)) u32 kernel(u16 round);

u32 measured(void)
{
    u32 sum = 0;
    u16 round;

    for (round = 0; round < rounds; round++)
        sum += kernel(round);
    return sum;
}
