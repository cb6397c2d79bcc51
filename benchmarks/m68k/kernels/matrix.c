/* Multiplication: the product of two 40 by 40 matrices. */
#define ROUNDS 1
#include "kernel.h"

#define N 40

static s16 a[N][N], b[N][N];
static u32 product[N][N];

static u32 kernel(u16 round)
{
    s16 i, j, k;
    u32 trace = 0;

    for (i = 0; i < N; i++)
        for (j = 0; j < N; j++) {
            a[i][j] = i * j + (round & 255);
            b[i][j] = i - 2 * j;
        }
    for (i = 0; i < N; i++) {
        for (j = 0; j < N; j++) {
            const s16 *across = a[i], *down = &b[0][j];
            u32 sum = 0;
            for (k = 0; k < N; k++, down += N)
                sum += (int32_t)*across++ * *down;
            product[i][j] = sum;
        }
        trace += product[i][i];
    }
    return trace;
}
