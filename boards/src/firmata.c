#include "firmata.h"
#include <avr/pgmspace.h>
#include "pins.h"
#include "protocol.h"
#include "serial.h"
#include "watchdog.h"

enum { ANALOG_MAP = 0x6A, CAPABILITIES = 0x6C, NOTHING = 0x7F };
enum { MODE_INPUT = 0, MODE_OUTPUT = 1, MODE_ANALOG = 2, MODE_SERVO = 4, MODE_I2C = 6, MODE_PULL_UP = 0x0B };

static void put_two(uint8_t first, uint8_t second) {
  serial_put(first);
  serial_put(second);
}

/* Each mode with its resolution in bits. */
static void put_modes(uint8_t pin) {
  if (pin == SDA_PIN || pin == SCL_PIN) {
    put_two(MODE_I2C, 1);
  } else if (pin >= FIRST_FREE_PIN) {
    put_two(MODE_INPUT, 1);
    put_two(MODE_PULL_UP, 1);
    put_two(MODE_OUTPUT, 1);
    put_two(MODE_SERVO, 14);
    if (pin >= FIRST_ANALOG_PIN) put_two(MODE_ANALOG, 10);
  }
  serial_put(NOTHING);
}

void firmata_answer(uint8_t query) {
  switch (query) {
  case REPORT_VERSION:
    serial_put(REPORT_VERSION);
    put_two(2, 5);
    return;
  case REPORT_FIRMWARE:
    put_two(START_SYSEX, REPORT_FIRMWARE);
    put_two(PROTOCOL_VERSION, FIRMWARE_REVISION);
    for (const char *letter = PSTR(FIRMWARE_NAME); pgm_read_byte(letter); letter++) put_two(pgm_read_byte(letter), 0);
    break;
  case CAPABILITY_QUERY:
    put_two(START_SYSEX, CAPABILITIES);
    for (uint8_t pin = 0; pin < PIN_COUNT; pin++) put_modes(pin);
    break;
  case ANALOG_MAP_QUERY:
    put_two(START_SYSEX, ANALOG_MAP);
    for (uint8_t pin = 0; pin < PIN_COUNT; pin++) serial_put(pin < FIRST_ANALOG_PIN ? NOTHING : pin - FIRST_ANALOG_PIN);
    break;
  default:
    return;
  }
  serial_put(END_SYSEX);
  watchdog_feed(); /* A Mega's capabilities take 14 ms to send, and more queries may be waiting. */
}
