/* What the board makes of the host's messages, and what it reports back. */
#pragma once
#include "protocol.h"

/* `length` is that of the payload. */
void session_handle(const host_message_t *message, uint8_t length);
/* From the main loop. Sends a status when one is due, and at once after a trip. */
void session_report(void);
