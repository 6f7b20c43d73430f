/* The board's veto: thrust reaches the ESCs only through here. */
#pragma once
#include "protocol.h"

typedef struct {
  bool armed, kill_open;
  uint8_t arm_key, trip;
} guard_t;

extern volatile guard_t guard;

/* NONE for a craft with no kill switch. */
void guard_watch_kill_switch(uint8_t pin);
/* Drives the ESCs for `lifetime_ms` if the key is the present one, and stops them if not. */
void guard_command(uint8_t arm_key, uint16_t a_us, uint16_t b_us, uint8_t lifetime_ms);
/* If armed, stops the ESCs and changes the key, so that commands on their way cannot start them again. */
void guard_trip(uint8_t cause);
/* From the millisecond interrupt. */
void guard_tick(void);
/* All of `guard` as it was at one moment. */
guard_t guard_snapshot(void);
