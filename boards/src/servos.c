/* A pulse rises on a tick. Timer2 wakes us a little before it is to fall, and we wait out the rest on
 * Timer1. So another interrupt may delay the waking but not the edge, and the servo does not jitter. */
#include "servos.h"
#include <avr/interrupt.h>
#include <util/atomic.h>
#include "clock.h"
#include "pins.h"
#include "serial.h"

#define FRAME_MS 20
/* Longer than any other interrupt. In Timer1's counts. */
#define EARLY (52 * COUNTS_PER_US)
/* Nearer to the fall than this, taking a byte from the UART could delay it. */
#define LAST_BYTE (6 * COUNTS_PER_US)
#define MOST_STEPS 200
/* From the count that ends the wait to the pin's fall, measured on the emulated chip. */
#define LOWERING 1

static const servo_setup_t *limits;
static pin_t pins[2];
static volatile uint16_t widths[2];
static volatile bool enabled;
static pin_t *volatile pulsing;
static uint16_t fall_at;

static inline __attribute__((always_inline)) void set_alarm(int16_t remaining) {
  uint16_t steps = (uint16_t)(remaining - EARLY) / COUNTS_PER_STEP;
  OCR2A = TCNT2 + (steps > MOST_STEPS + 30 ? MOST_STEPS : steps);
}

void servos_tick(void) {
  static uint8_t frame_ms;
  if (++frame_ms == FRAME_MS) frame_ms = 0;
  if (!enabled || pulsing || (frame_ms != 0 && frame_ms != FRAME_MS / 2)) return;
  uint8_t servo = frame_ms != 0;
  pin_t *pin = &pins[servo];
  if (!pin->port) return;
  uint16_t width = widths[servo];
  pulsing = pin;
  pin_toggle(*pin);
  fall_at = TCNT1 + width - LOWERING;
  set_alarm(width);
  TIFR2 = _BV(OCF2A);
  TIMSK2 |= _BV(OCIE2A);
}

ISR(TIMER2_COMPA_vect) {
  uint16_t at = fall_at;
  int16_t remaining = at - TCNT1;
  if (remaining > EARLY + 4 * COUNTS_PER_STEP) {
    set_alarm(remaining);
    return;
  }
  pin_t pin = *pulsing;
  while ((remaining = at - TCNT1) > LAST_BYTE) serial_receive();
  /* The low byte is enough by now, and the shorter the loop, the less the jitter. */
  if (remaining > 0) {
    while ((int8_t)((uint8_t)at - TCNT1L) > 0) {}
  }
  pin_toggle(pin);
  TIMSK2 &= ~_BV(OCIE2A);
  pulsing = 0;
}

void servos_start(const servo_setup_t setups[2]) {
  limits = setups;
  for (uint8_t i = 0; i < 2; i++) {
    pins[i] = pin_find(setups[i].pin);
    widths[i] = setups[i].park_us * COUNTS_PER_US;
    pin_drive(setups[i].pin, LOW);
  }
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) enabled = true;
}

void servos_set(const uint16_t widths_us[2]) {
  for (uint8_t i = 0; i < 2; i++) {
    uint16_t us = widths_us[i];
    if (us == 0) continue;
    if (us < limits[i].min_us) us = limits[i].min_us;
    if (us > limits[i].max_us) us = limits[i].max_us;
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) widths[i] = us * COUNTS_PER_US;
  }
}

void servos_finish(void) {
  enabled = false;
  while (pulsing) {}
}
