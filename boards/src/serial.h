/* The UART, with a ring of bytes each way. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

void serial_start(void);
bool serial_has_byte(void);
uint8_t serial_get(void);
/* Waits if the ring is full, which is for 20 us at most. */
void serial_put(uint8_t byte);
