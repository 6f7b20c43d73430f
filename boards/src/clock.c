#include "clock.h"
#include <avr/interrupt.h>
#include <util/atomic.h>
#include "guard.h"
#include "serial.h"
#include "servos.h"

#define OVERFLOW_US (65536UL / COUNTS_PER_US)

volatile uint8_t clock_ms;
static volatile uint32_t overflowed_us, tick_us;

void clock_start(void) {
  TCCR1A = 0;
  TCCR1B = _BV(CS11); /* Normal mode, 16 MHz / 8. */
  TIMSK1 = _BV(TOIE1);
  TCCR0A = _BV(WGM01);
  TCCR0B = _BV(CS01) | _BV(CS00); /* 16 MHz / 64, cleared every 250 counts. */
  OCR0A = 249;
  TIMSK0 = _BV(OCIE0A);
  TCCR2A = 0;
  TCCR2B = _BV(CS22); /* Normal mode, 16 MHz / 64. */
}

ISR(TIMER1_OVF_vect) { overflowed_us += OVERFLOW_US; }

/* The deadline and the kill switch are watched from here, so they act even if the main loop hangs. */
ISR(TIMER0_COMPA_vect) {
  serial_receive_all();
  clock_ms++;
  tick_us += 1000;
  guard_tick();
  servos_tick();
}

uint32_t clock_us(void) {
  uint32_t base_us;
  uint16_t count;
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    base_us = overflowed_us;
    count = TCNT1;
    if (bit_is_set(TIFR1, TOV1) && count < 0x8000) base_us += OVERFLOW_US; /* Its interrupt is still to run. */
  }
  return base_us + count / COUNTS_PER_US;
}

uint32_t clock_tick_us(void) {
  uint32_t now_us;
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) now_us = tick_us;
  return now_us;
}
