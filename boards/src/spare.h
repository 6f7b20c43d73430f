/* Spare pins: the user's own lights, buttons and analog sensors. All of it runs in the main loop, so it can
 * hold up no interrupt and so no pulse's edge. */
#pragma once
#include "protocol.h"

/* The pins must have passed setup_allows_spares(). Outputs start low. */
void spare_start(const spare_pin_t *pins, uint8_t count);
bool spare_started(void);
/* Lowers the outputs, then lets go of every pin. */
void spare_release(void);
/* Bit n is the level of the nth pin, if that is an output. Outputs go low again after `lifetime_ms`. */
void spare_command(uint16_t levels, uint8_t lifetime_ms);
/* From the main loop. Keeps the outputs' deadline, and reads the analog inputs. */
void spare_run(void);
/* Sends the inputs, unless the analog ones have not all been read since the last report. */
void spare_report(uint16_t session);
