/* One I2C exchange at a time. Nothing here waits for the bus, so a stuck line cannot hang the program. */
#pragma once
#include "protocol.h"

/* True from a timeout until an exchange next gets through. */
extern bool twi_stuck;
extern uint16_t twi_timeouts;

/* Drops any exchange under way. */
void twi_start(uint16_t khz);
/* Both must stay in place until twi_finished() says true. It fills in the reply's result, time and bytes. */
void twi_begin(const i2c_request_t *request, uint8_t write_length, i2c_reply_t *reply);
bool twi_finished(void);
/* True while twi_finished() has work to do that no interrupt will announce. */
bool twi_needs_attention(void);
