/* Judges a configuration before any of it is applied. */
#pragma once
#include "protocol.h"

uint8_t setup_verdict(const setup_t *setup);
