/* Timer1 runs free and is the board's time. Timer0 gives a tick every millisecond.
 * Timer2 runs free too, for the alarms of the servos and the ESCs. */
#pragma once
#include <stdint.h>

#define COUNTS_PER_US 2 /* Of Timer1. */
#define COUNTS_PER_STEP 8 /* Timer1's counts in one of Timer2's. */

void clock_start(void);
/* Since reset. It wraps after 71 minutes, so only differences mean anything. */
uint32_t clock_us(void);
/* Goes up by 1000 at each tick. What is scheduled on it is due just as the processor wakes. */
uint32_t clock_tick_us(void);
/* Wraps at 256. */
extern volatile uint8_t clock_ms;
