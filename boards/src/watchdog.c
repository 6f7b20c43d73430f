/* After 32 ms unfed the watchdog interrupts, and we restart the program ourselves: the old Nano bootloader
 * never gets past a watchdog reset. Only if interrupts are off too does it reset the chip, 32 ms later, and
 * only on a board that the host says can take it. */
#include "watchdog.h"
#include <avr/interrupt.h>
#include <avr/wdt.h>
#include "clock.h"
#include "escs.h"
#include "guard.h"
#include "pins.h"
#include "servos.h"
#include "spare.h"

#define SURVIVES_RESTART __attribute__((section(".noinit")))
#define MARK 0xA55A /* Unlikely in memory that has just been powered. */

uint8_t reset_cause;
static uint8_t reset_flags SURVIVES_RESTART;
static volatile struct {
  uint16_t stop_us, pulse_hz, not_stop_us, not_pulse_hz, armed_mark, barked_mark;
} kept SURVIVES_RESTART;

/* Runs before main(), because a watchdog reset leaves the watchdog on, at its shortest. */
static void __attribute__((naked, used, section(".init3"))) take_reset_flags(void) {
  reset_flags = MCUSR;
  MCUSR = 0;
  wdt_disable();
}

static void set_watchdog(bool may_reset) {
  uint8_t setting = _BV(WDIE) | WDTO_30MS | (may_reset ? _BV(WDE) : 0);
  uint8_t status = SREG;
  cli();
  wdt_reset();
  /* The second write must come within four cycles of the first. */
  __asm__ volatile("sts %0, %1\n\tsts %0, %2" ::"n"(_SFR_MEM_ADDR(WDTCSR)), "r"((uint8_t)(_BV(WDCE) | _BV(WDE))),
                   "r"(setting));
  SREG = status;
}

static uint8_t find_reset_cause(void) {
  if (reset_flags & _BV(PORF)) return RESET_POWER_ON;
  if (reset_flags & _BV(BORF)) return RESET_BROWN_OUT;
  if (reset_flags & _BV(EXTRF)) return RESET_EXTERNAL;
  if (reset_flags & _BV(WDRF) || kept.barked_mark == MARK) return RESET_WATCHDOG;
  return RESET_UNKNOWN;
}

void watchdog_start(void) {
  reset_cause = find_reset_cause();
  bool intact = (kept.stop_us ^ kept.not_stop_us) == 0xFFFF && (kept.pulse_hz ^ kept.not_pulse_hz) == 0xFFFF;
  bool was_armed = intact && kept.armed_mark == MARK;
  /* Optiboot wipes the flags. An ESC that was driving then gets its stop pulse whatever the cause was. */
  if (intact && (reset_cause == RESET_WATCHDOG || (reset_cause == RESET_UNKNOWN && was_armed))) {
    escs_start(kept.stop_us, kept.pulse_hz);
    if (was_armed && reset_cause == RESET_WATCHDOG) guard.trip = TRIP_WATCHDOG;
  } else {
    kept.not_stop_us = kept.stop_us;
  }
  kept.armed_mark = kept.barked_mark = 0;
  set_watchdog(false);
}

void watchdog_configure(const setup_t *setup) {
  kept.stop_us = setup->escs.stop_us;
  kept.pulse_hz = setup->escs.pulse_hz;
  /* With no ESCs the record is left broken, so that a restart starts no pulses. */
  kept.not_stop_us = setup->escs.left_pin == NONE ? setup->escs.stop_us : ~setup->escs.stop_us;
  kept.not_pulse_hz = ~setup->escs.pulse_hz;
  set_watchdog(setup->watchdog_may_reset);
}

void watchdog_feed(void) {
  static uint8_t fed_ms;
  if (fed_ms == clock_ms) return; /* So it also goes hungry if the tick, which keeps the deadline, has died. */
  fed_ms = clock_ms;
  kept.armed_mark = guard.armed ? MARK : 0;
  wdt_reset();
}

ISR(WDT_vect) {
  kept.barked_mark = MARK;
  guard_trip(TRIP_WATCHDOG);
  UCSR0B &= ~(_BV(RXCIE0) | _BV(UDRIE0));
  TWCR = 0;
  /* A pulse cut short would read as full reverse. */
  sei();
  servos_finish();
  escs_finish();
  cli();
  spare_release();
  for (uint8_t pin = FIRST_FREE_PIN; pin < PIN_COUNT; pin++) pin_drive(pin, FLOATING);
  __asm__ volatile("jmp 0");
}
