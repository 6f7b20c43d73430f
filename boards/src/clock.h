/* Timer1 runs free and is the board's time. Timer0 gives a tick every millisecond. */
#pragma once
#include <stdint.h>

#define COUNTS_PER_US 2 /* Of Timer1. */

void clock_start(void);
/* Since reset. It wraps after 71 minutes, so only differences mean anything. */
uint32_t clock_us(void);
/* Goes up by 1000 at each tick. What is scheduled on it is due just as the processor wakes. */
uint32_t clock_tick_us(void);
/* Wraps at 256. */
extern volatile uint8_t clock_ms;
