/* Shifts and flags: CRC-32 of 8,192 bytes, a bit at a time. */
#define ROUNDS 1
#include "kernel.h"

static u32 kernel(u16 round)
{
    u32 crc = 0xffffffff;
    u16 i;
    u8 bit;

    for (i = 0; i < 8192; i++) {
        crc ^= (u8)(i + round);
        for (bit = 0; bit < 8; bit++)
            crc = crc & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1;
    }
    return ~crc;
}
