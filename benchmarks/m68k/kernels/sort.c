/* Compares and moves: insertion sort of 1,000 words. */
#define ROUNDS 1
#include "kernel.h"

#define COUNT 1000

static u16 values[COUNT];

static u32 kernel(u16 round)
{
    u16 value = round;
    s16 next, place;

    for (next = 0; next < COUNT; next++)
        values[next] = value = value * 25173u + 13849u;
    for (next = 1; next < COUNT; next++) {
        value = values[next];
        for (place = next; place > 0 && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
    return values[COUNT / 2];
}
