/* Both ESCs' pulses. Timer1's compare units make the edges, so no interrupt can disturb a width. */
#pragma once
#include <stdint.h>

/* A floating signal wire picks up noise, which an ESC might take for pulses. */
void escs_hold_low(void);
/* Starts stop pulses. If pulses are running, the change applies from the next one. */
void escs_start(uint16_t stop_us, uint16_t pulse_hz);
/* For the pins OC1A and OC1B. A pulse under way takes the new width if it still can. Interrupts must be off. */
void escs_set(uint16_t a_us, uint16_t b_us);
/* Interrupts must be off. */
void escs_stop(void);
/* Call as each command arrives: it draws fast pulses into step with the commands. */
void escs_follow_command(void);
/* Lets a pulse under way end, and starts no more until escs_start. Interrupts must be on. */
void escs_finish(void);
