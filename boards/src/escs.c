#include "escs.h"
#include <avr/interrupt.h>
#include <util/atomic.h>
#include "clock.h"
#include "pins.h"

/* Times in this file are in Timer1's counts. */
#define US(n) ((n) * COUNTS_PER_US)
/* An edge nearer than this might pass while we are moving it. */
#define MARGIN US(20)
/* A command has its effect soonest if it arrives during a pulse, early enough to set that pulse's width. */
#define BEST_PHASE US(500)
/* The most that one period is stretched or shrunk to get there: 1.6% at 400 Hz. */
#define NUDGE US(40)
/* Slower pulses than this see several commands each, so there is no phase to seek. */
#define LONGEST_NUDGED_PERIOD US(5000)

/* Each match toggles its pin. (simavr glitches in the modes that set and clear it.) */
#define TOGGLE_BOTH (_BV(COM1A0) | _BV(COM1B0))
#define INLINE static inline __attribute__((always_inline))

enum { A, B };

static volatile struct {
  bool high;
  uint16_t width, rose_at;
} channels[2];
static volatile uint16_t period, stop_width, next_rise;
static volatile int8_t nudge;

INLINE uint16_t next_edge(uint8_t unit) { return unit == A ? OCR1A : OCR1B; }

/* A real chip needs neither precaution. simavr misses a match at either end of the timer's range, and repeats
 * one that falls on the very cycle in which the other unit is set. */
INLINE void set_next_edge(uint8_t unit, uint16_t at) {
  if (at == 0) at = 1;
  if (at == 0xFFFF) at = 0xFFFE;
  uint16_t near_other = next_edge(!unit) - 2;
  while ((uint16_t)(TCNT1 - near_other) < 4) {}
  if (unit == A) OCR1A = at;
  else OCR1B = at;
}

/* Toggling out of step would turn every pulse inside out, so make sure of the level after each one. */
INLINE void force_low(uint8_t unit) {
  TCCR1A = TOGGLE_BOTH ^ (unit == A ? _BV(COM1A1) | _BV(COM1A0) : _BV(COM1B1) | _BV(COM1B0));
  TCCR1C = unit == A ? _BV(FOC1A) : _BV(FOC1B);
  TCCR1A = TOGGLE_BOTH;
}

INLINE void after_edge(uint8_t unit) {
  if (channels[unit].high) {
    channels[unit].high = false;
    force_low(unit);
    set_next_edge(unit, next_rise);
    return;
  }
  uint16_t rose_at = next_edge(unit);
  channels[unit].high = true;
  channels[unit].rose_at = rose_at;
  set_next_edge(unit, rose_at + channels[unit].width);
  if (unit == A) {
    next_rise = rose_at + period + nudge;
    nudge = 0;
  }
}

ISR(TIMER1_COMPA_vect) { after_edge(A); }
ISR(TIMER1_COMPB_vect) { after_edge(B); }

void escs_hold_low(void) {
  pin_drive(OC1A_PIN, LOW);
  pin_drive(OC1B_PIN, LOW);
}

static void start_edges(void) {
  uint16_t first_rise = TCNT1 + US(200);
  set_next_edge(A, first_rise);
  set_next_edge(B, first_rise);
  force_low(A);
  force_low(B);
  TIFR1 = _BV(OCF1A) | _BV(OCF1B);
  TIMSK1 |= _BV(OCIE1A) | _BV(OCIE1B);
}

void escs_start(uint16_t stop_us, uint16_t pulse_hz) {
  uint16_t new_period = US(1000000UL) / pulse_hz;
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    if (!period) start_edges();
    period = new_period;
    channels[A].width = channels[B].width = stop_width = US(stop_us);
  }
}

INLINE void set_width(uint8_t unit, uint16_t width) {
  if (width == channels[unit].width) return;
  channels[unit].width = width;
  if (!channels[unit].high) return;
  uint16_t rose_at = channels[unit].rose_at;
  uint16_t soonest = TCNT1 - rose_at + MARGIN;
  if (soonest < width && soonest < (uint16_t)(next_edge(unit) - rose_at)) set_next_edge(unit, rose_at + width);
}

static void set_widths(uint16_t a_width, uint16_t b_width) {
  set_width(A, a_width);
  set_width(B, b_width);
}

void escs_set(uint16_t a_us, uint16_t b_us) { set_widths(US(a_us), US(b_us)); }

void escs_stop(void) { set_widths(stop_width, stop_width); }

void escs_follow_command(void) {
  if (period > LONGEST_NUDGED_PERIOD) return;
  uint16_t past_best;
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) past_best = TCNT1 - channels[A].rose_at - BEST_PHASE;
  nudge = past_best < period / 2 ? NUDGE : -NUDGE;
}

void escs_finish(void) {
  for (bool resting = !period; !resting;) {
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
      bool rise_is_near = (uint16_t)(TCNT1 - channels[A].rose_at) >= period - 2 * NUDGE;
      resting = !channels[A].high && !channels[B].high && !rise_is_near;
      if (resting) TIMSK1 = TCCR1A = 0;
    }
  }
}
