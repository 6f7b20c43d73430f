/* Judges a configuration before any of it is applied. */
#pragma once
#include "protocol.h"

uint8_t setup_verdict(const setup_t *setup);
/* True if each spare pin can do its job, and is none that the accepted `setup` uses or that is kept for an ESC. */
bool setup_allows_spares(const setup_t *setup, const spare_pin_t *pins, uint8_t count);
