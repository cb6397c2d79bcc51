/* Stands in for the header of the course's kit, which students do not hand in. */
#ifndef QUARTO_KIT_H
#define QUARTO_KIT_H
#include <PalmOS.h>
UInt8 get(UInt8 row, UInt8 col);
void highlight(UInt8 row, UInt8 col);
Boolean win(void);
#endif
