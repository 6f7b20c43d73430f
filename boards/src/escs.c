/* Three rules keep a pulse from being long, whichever match or interrupt is missed or repeated:
 *  - A pin rises only while `raise` is there to set its fall. Between pulses its compare unit is disconnected.
 *  - A match that is left to the timer clears the pin.
 *  - Every interrupt runs `advance`, which goes by the time and never counts edges. Timer2 calls it again just
 *    after each fall is due. */
#include "escs.h"
#include <avr/interrupt.h>
#include <util/atomic.h>
#include "clock.h"
#include "pins.h"
#include "serial.h"

/* Times in this file are in Timer1's counts. */
#define US(n) ((n) * COUNTS_PER_US)
/* An edge nearer than this might pass while we are moving it. */
#define MARGIN US(20)
/* We wake this long before a rise. If other interrupts take up more of it, the whole pulse is later. */
#define LEAD US(18)
/* Covers the instructions between reading the count and setting a match. */
#define SETTING US(4)
/* A command has its effect soonest if it arrives late in a pulse, but early enough to set that pulse's width.
 * We aim this far before the stop pulse's end, which leaves room for jitter and for reverse thrust. */
#define COMMAND_LEAD US(600)
#define EARLIEST_PHASE US(500)
/* The most that one period is stretched or shrunk to get there: 1.6% at 400 Hz. */
#define NUDGE US(40)
/* Slower pulses than this see several commands each, so there is no phase to seek. */
#define LONGEST_NUDGED_PERIOD US(5000)
/* In Timer2's steps: by then the fall's own interrupt has usually begun. */
#define BACKSTOP_DELAY 2

#define INLINE static inline __attribute__((always_inline))

enum { A, B };
/* What a match does to its pin. */
enum { DISCONNECTED, TOGGLE, CLEAR, SET };
#define MODE(unit, mode) ((mode) << ((unit) == A ? COM1A0 : COM1B0))
#define PORT_MASK(unit) ((unit) == A ? OC1A_MASK : OC1B_MASK)

/* Used only with interrupts off. `ends` and `next_rise` count from `rose_at`, and an end is 0 while its pin is low. */
static uint16_t widths[2], ends[2], rose_at, next_rise, period, stop_width, best_phase;
static volatile int8_t nudge;
static bool finishing;

INLINE uint16_t elapsed(void) { return TCNT1 - rose_at; }

INLINE void set_mode(uint8_t unit, uint8_t mode) { TCCR1A = (TCCR1A & ~MODE(unit, SET)) | MODE(unit, mode); }

/* A real chip would need only the mode CLEAR and the compare value. The rest is for simavr 1.6, which
 *  - misses a match at either end of the timer's range;
 *  - raises a pin in mode CLEAR at each overflow, as if for PWM. So a fall just before one toggles instead, and
 *    simavr takes the level to toggle from the port;
 *  - repeats a match that falls on the very cycle in which the other unit is set. */
INLINE void set_fall(uint8_t unit, uint16_t width) {
  uint16_t at = rose_at + width;
  if (at == 0) at = 1;
  if (at == 0xFFFF) at = 0xFFFE;
  ends[unit] = at - rose_at;
  if (at >= 0xFF00) {
    PORTB |= PORT_MASK(unit);
    set_mode(unit, TOGGLE);
  } else {
    set_mode(unit, CLEAR);
  }
  uint16_t near_other = (unit == A ? OCR1B : OCR1A) - 2;
  while ((uint16_t)(TCNT1 - near_other) < 4) {}
  if (unit == A) OCR1A = at;
  else OCR1B = at;
}

/* Timer2 wraps every 1024 us, so it may also ring early, which does no harm. */
INLINE void set_backstop(void) {
  uint16_t end = !ends[B] || (ends[A] && ends[A] < ends[B]) ? ends[A] : ends[B];
  int16_t remaining = end - elapsed();
  OCR2B = TCNT2 + BACKSTOP_DELAY + (remaining > 0 ? (uint16_t)remaining / COUNTS_PER_STEP : 0);
}

/* The match has normally done this already. */
INLINE void lower(uint8_t unit) {
  if (TCCR1A & MODE(unit, CLEAR)) TCCR1C = unit == A ? _BV(FOC1A) : _BV(FOC1B);
  PORTB &= ~PORT_MASK(unit);
  set_mode(unit, DISCONNECTED);
  ends[unit] = 0;
}

/* The rise is a match too, so that the width is exact. */
INLINE void raise(void) {
  uint16_t soonest = elapsed() + SETTING;
  uint16_t at = rose_at + (soonest > next_rise ? soonest : next_rise);
  /* simavr drops a pin in mode SET at an overflow, so rise after it. */
  if ((uint16_t)(at + US(8)) <= US(8)) at = 1;
  OCR1A = at;
  OCR1B = at;
  TCCR1A = MODE(A, SET) | MODE(B, SET);
  while ((int16_t)(TCNT1 - at) <= 0) serial_receive();
  TCCR1A = MODE(A, CLEAR) | MODE(B, CLEAR);
  /* Saves two needless interrupts. simavr would clear the clock's flag as well. */
  if (bit_is_clear(TIFR1, TOV1)) TIFR1 = _BV(OCF1A) | _BV(OCF1B);
  rose_at = at;
  set_fall(A, widths[A]);
  set_fall(B, widths[B]);
  next_rise = period + nudge;
  nudge = 0;
  set_backstop();
  TIMSK2 |= _BV(OCIE2B);
}

INLINE void wake_before_rise(void) {
  uint16_t at = rose_at + next_rise - LEAD;
  OCR1A = (uint16_t)(at + 1) < 2 ? 1 : at; /* Not at either end of the range, as in `set_fall`. */
}

INLINE void advance(void) {
  uint16_t now = elapsed();
  if (ends[A] && now > ends[A]) lower(A);
  if (ends[B] && now > ends[B]) lower(B);
  if (ends[A] || ends[B]) return set_backstop();
  TIMSK2 &= ~_BV(OCIE2B);
  if (finishing) return;
  if (elapsed() < next_rise - LEAD - SETTING) wake_before_rise();
  else raise();
}

ISR(TIMER1_COMPA_vect) {
  serial_receive_all();
  advance();
}
ISR(TIMER1_COMPB_vect, ISR_ALIASOF(TIMER1_COMPA_vect));
ISR(TIMER2_COMPB_vect, ISR_ALIASOF(TIMER1_COMPA_vect));

void escs_hold_low(void) {
  pin_drive(OC1A_PIN, LOW);
  pin_drive(OC1B_PIN, LOW);
}

void escs_start(uint16_t stop_us, uint16_t pulse_hz) {
  uint16_t new_period = US(1000000UL) / pulse_hz;
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    if (!period) {
      finishing = false;
      rose_at = TCNT1;
      next_rise = US(200);
      wake_before_rise();
      TIMSK1 |= _BV(OCIE1A) | _BV(OCIE1B);
    }
    period = new_period;
    widths[A] = widths[B] = stop_width = US(stop_us);
    best_phase = stop_width > EARLIEST_PHASE + COMMAND_LEAD ? stop_width - COMMAND_LEAD : EARLIEST_PHASE;
  }
}

INLINE void set_width(uint8_t unit, uint16_t width) {
  if (width == widths[unit]) return;
  widths[unit] = width;
  if (!ends[unit]) return;
  uint16_t soonest = elapsed() + MARGIN;
  if (soonest < width && soonest < ends[unit]) set_fall(unit, width);
}

static void set_widths(uint16_t a_width, uint16_t b_width) {
  serial_receive_all();
  set_width(A, a_width);
  set_width(B, b_width);
  if (ends[A] || ends[B]) set_backstop();
}

void escs_set(uint16_t a_us, uint16_t b_us) { set_widths(US(a_us), US(b_us)); }

void escs_stop(void) { set_widths(stop_width, stop_width); }

void escs_follow_command(void) {
  if (period > LONGEST_NUDGED_PERIOD) return;
  uint16_t past_best;
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) past_best = elapsed() - best_phase;
  nudge = past_best < period / 2 ? NUDGE : -NUDGE;
}

void escs_finish(void) {
  for (bool resting = false; !resting;) {
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
      finishing = true;
      resting = !ends[A] && !ends[B];
      if (resting) TIMSK1 = _BV(TOIE1);
    }
  }
  period = 0;
}
