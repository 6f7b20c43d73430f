/* Both servos' pulses, at 50 Hz on any pin. */
#pragma once
#include "protocol.h"

/* The first pulse is the park pulse. */
void servos_start(const servo_setup_t setups[2]);
/* Clamped to the limits. 0 leaves a servo where it is. */
void servos_set(const uint16_t widths_us[2]);
/* Lets a pulse under way end, and starts no more. Interrupts must be on. */
void servos_finish(void);
/* From the millisecond interrupt. */
void servos_tick(void);
