/* Restarts a program that has hung, and brings the stop pulse back with it. */
#pragma once
#include "protocol.h"

extern uint8_t reset_cause;

/* Finds why the program has started, and resumes stop pulses if it was the watchdog. */
void watchdog_start(void);
/* Remembers what stop means, in memory that outlives a restart. */
void watchdog_configure(const setup_t *setup);
/* From the main loop. */
void watchdog_feed(void);
