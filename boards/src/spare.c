#include "spare.h"
#include <stddef.h>
#include "clock.h"
#include "frame.h"
#include "pins.h"

/* Bit n of each mask stands for pins[n]. */
static uint8_t pins[SPARE_PINS], pin_count;
static uint16_t outputs, inputs, high;
static uint8_t commanded_ms, command_lifetime_ms;
/* The analog channels are the last of the pins. */
static uint8_t first_analog, next_analog;
static readings_t readings;

void spare_start(const spare_pin_t *declared, uint8_t count) {
  pin_count = count;
  for (uint8_t i = 0; i < count; i++) {
    uint8_t pin = pins[i] = declared[i].pin, mode = declared[i].mode;
    if (mode == SPARE_ANALOG) continue;
    first_analog = next_analog = i + 1;
    if (mode == SPARE_OUTPUT) outputs |= 1U << i;
    else inputs |= 1U << i;
    pin_drive(pin, mode == SPARE_OUTPUT ? LOW : mode == SPARE_PULL_UP ? PULLED_UP : FLOATING);
  }
}

bool spare_started(void) { return pin_count > 0; }

/* pin_drive toggles one bit and never writes a whole port, so it cannot undo an edge that an interrupt makes. */
static void write(uint16_t levels) {
  uint16_t changed = levels ^ high;
  high = levels;
  for (const uint8_t *pin = pins; changed; pin++, changed >>= 1, levels >>= 1) {
    if (changed & 1) pin_drive(*pin, levels & 1 ? HIGH : LOW);
  }
}

void spare_release(void) {
  write(0);
  for (uint8_t i = 0; i < first_analog; i++) pin_drive(pins[i], FLOATING);
  outputs = inputs = pin_count = first_analog = next_analog = 0;
}

void spare_command(uint16_t levels, uint8_t lifetime_ms) {
  commanded_ms = clock_ms;
  command_lifetime_ms = lifetime_ms;
  write(levels & outputs);
}

void spare_run(void) {
  static uint8_t ran_ms;
  if (ran_ms == clock_ms) return;
  ran_ms = clock_ms;
  if ((uint8_t)(ran_ms - commanded_ms) >= command_lifetime_ms) write(0);
  if (next_analog == pin_count) return;
  /* One a tick, so that a command never waits for more than one conversion. */
  readings.analog[next_analog - first_analog] = analog_read(pins[next_analog]);
  next_analog++;
}

void spare_report(uint16_t session) {
  if (!pin_count || next_analog < pin_count) return;
  next_analog = first_analog;
  readings.session = session;
  readings.levels = 0;
  uint16_t bit = 1;
  for (uint8_t i = 0; i < first_analog; i++, bit <<= 1) {
    if (inputs & bit && pin_is_high(pin_find(pins[i]))) readings.levels |= bit;
  }
  frame_send(READINGS, &readings, offsetof(readings_t, analog) + (pin_count - first_analog) * sizeof readings.analog[0]);
}
