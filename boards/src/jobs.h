/* Timed polls and single transfers, taking turns on the I2C bus. Nothing here knows any device. */
#pragma once
#include "protocol.h"

/* Forgets every job. */
void jobs_start(uint16_t i2c_khz);
void jobs_add_transfer(const i2c_request_t *request, uint8_t write_length);
void jobs_add_poll(const poll_t *poll, uint8_t write_length);
void jobs_stop_poll(uint8_t slot);
/* From the main loop. */
void jobs_run(void);
/* True while the quickest poll is on the bus, so that its reply is about to need the link. */
bool jobs_pacer_running(void);
