/* A frame is F0, an id, then the payload and its CRC-32C packed seven bits to a byte, then F7. */
#pragma once
#include "protocol.h"

extern uint16_t bad_frames;
/* Frames that lost a byte to an overrun. They are not counted as bad. */
extern uint8_t overrun_frames;

/* Takes one byte from the host. When it completes an intact frame, returns it and gives its payload's length. */
const host_message_t *frame_take(uint8_t byte, uint8_t *length);
void frame_send(uint8_t id, const void *payload, uint8_t length);
