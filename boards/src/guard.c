#include "guard.h"
#include <util/atomic.h>
#include "escs.h"
#include "pins.h"

/* Rides out a spike from the motors. With a 20 ms wait for the next pulse, the stop still comes inside 30 ms. */
#define KILL_DEBOUNCE_MS 4

volatile guard_t guard = { .arm_key = 1 };
static uint8_t left_ms, open_ms;
static pin_t kill_switch;

void guard_watch_kill_switch(uint8_t pin) {
  pin_drive(pin, PULLED_UP);
  pin_t found = pin_find(pin);
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    kill_switch = found;
    /* Open until seen to be closed. */
    guard.kill_open = pin != NONE && pin_is_high(found);
    open_ms = KILL_DEBOUNCE_MS;
  }
}

void guard_trip(uint8_t cause) {
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    if (!guard.armed) return;
    escs_stop();
    guard.armed = false;
    guard.trip = cause;
    guard.arm_key = guard.arm_key == 255 ? 1 : guard.arm_key + 1;
  }
}

void guard_command(uint8_t arm_key, uint16_t a_us, uint16_t b_us, uint8_t lifetime_ms) {
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    left_ms = lifetime_ms;
    guard.armed = arm_key == guard.arm_key;
    if (!guard.armed) {
      escs_stop();
    } else if (guard.kill_open) {
      guard_trip(TRIP_KILL_SWITCH); /* Or closing the switch would start the thrusters. */
    } else {
      guard.trip = TRIP_NONE;
      escs_set(a_us, b_us);
    }
  }
}

void guard_tick(void) {
  if (!kill_switch.port || !pin_is_high(kill_switch)) open_ms = 0;
  else if (open_ms < KILL_DEBOUNCE_MS) open_ms++;
  guard.kill_open = open_ms == KILL_DEBOUNCE_MS;
  if (!guard.armed) return;
  if (guard.kill_open) guard_trip(TRIP_KILL_SWITCH);
  else if (--left_ms == 0) guard_trip(TRIP_DEADLINE);
}

guard_t guard_snapshot(void) {
  guard_t snapshot;
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) snapshot = guard;
  return snapshot;
}
