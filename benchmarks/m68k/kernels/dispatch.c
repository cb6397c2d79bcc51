/* Jump tables and indirect calls: a small bytecode interpreter. */
#define ROUNDS 1
#include "kernel.h"

static u32 twice(u32 x) { return x + x + 1; }
static u32 half(u32 x) { return x >> 1; }
static u32 swap(u32 x) { return x << 16 | x >> 16; }
static u32 flip(u32 x) { return ~x; }

static u32 (*const volatile natives[])(u32) = {twice, half, swap, flip};
static const volatile u8 program[] = {0, 3, 6, 1, 14, 4, 2, 22, 5, 0, 30, 3, 1, 7, 4, 2};

static u32 kernel(u16 round)
{
    u32 x = round, y = 1;
    u16 step;

    for (step = 0; step < 50000u; step++) {
        u8 code = program[step & 15];
        switch (code & 7) {
        case 0: x += y; break;
        case 1: y ^= x; break;
        case 2: x -= step; break;
        case 3: y += 0x9e3779b9; break;
        case 4: x ^= y >> 3; break;
        case 5: y = -y; break;
        case 6: x = natives[code >> 3](x); break;
        case 7: x |= 1; break;
        }
    }
    return x + y;
}
