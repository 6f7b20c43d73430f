/* As much of Firmata as its handshake needs. None of it can move a pin. */
#pragma once
#include <stdint.h>

enum { START_SYSEX = 0xF0, END_SYSEX = 0xF7, REPORT_VERSION = 0xF9 };
enum { LAST_USER_SYSEX = 0x0F, ANALOG_MAP_QUERY = 0x69, CAPABILITY_QUERY = 0x6B, REPORT_FIRMWARE = 0x79 };

/* Takes REPORT_VERSION or a sysex id, and ignores any that is no part of the handshake. */
void firmata_answer(uint8_t query);
