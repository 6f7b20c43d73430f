/* twinhelm's firmware: pulses, limits, a deadline and timed I2C. The host has the brains, the board the veto. */
#include <avr/interrupt.h>
#include <avr/sleep.h>
#include "clock.h"
#include "escs.h"
#include "firmata.h"
#include "frame.h"
#include "jobs.h"
#include "serial.h"
#include "session.h"
#include "spare.h"
#include "twi.h"
#include "watchdog.h"

/* So that a flood from the host cannot starve the polls. */
#define MOST_BYTES_A_PASS 32

static void read_host(void) {
  for (uint8_t i = 0; i < MOST_BYTES_A_PASS && serial_has_byte(); i++) {
    uint8_t length;
    const host_message_t *message = frame_take(serial_get(), &length);
    if (message) session_handle(message, length);
  }
}

/* The instruction after sei always runs before an interrupt, so none can slip in between the check and the sleep. */
static void sleep_if_idle(uint8_t served_ms) {
  cli();
  if (served_ms == clock_ms && !serial_has_byte() && !twi_needs_attention()) __asm__ volatile("sei\n\tsleep");
  sei();
}

int main(void) {
  clock_start();
  escs_hold_low();
  watchdog_start();
  serial_start();
  set_sleep_mode(SLEEP_MODE_IDLE);
  sleep_enable();
  sei();
  firmata_answer(REPORT_VERSION);
  firmata_answer(REPORT_FIRMWARE);
  for (;;) {
    uint8_t served_ms = clock_ms;
    read_host();
    jobs_run();
    session_report();
    spare_run();
    watchdog_feed();
    sleep_if_idle(served_ms);
  }
}
