#include "session.h"
#include <stddef.h>
#include "clock.h"
#include "escs.h"
#include "frame.h"
#include "guard.h"
#include "jobs.h"
#include "pins.h"
#include "servos.h"
#include "setup.h"
#include "spare.h"
#include "twi.h"
#include "watchdog.h"

/* How long a status will wait for the IMU's reply to go first. */
#define STATUS_PATIENCE_MS 2

static setup_t setup;
static uint16_t session, offer, refused_frames; /* A session or an offer of 0 is none. */
static uint32_t counter;
static uint8_t indicators;

/* The board picks each session's number, so that a recording of an earlier session is of no use. The seed is
 * whatever memory held at power-on, and the moment of the hello stirs it. */
static uint16_t new_offer(void) {
  static uint16_t seed __attribute__((section(".noinit")));
  do seed = seed * 25173 + 13849 + (uint16_t)clock_us();
  while (seed == 0 || seed == session);
  return seed;
}

static void welcome(uint8_t tag) {
  if (!offer) offer = new_offer();
  welcome_t message = { PROTOCOL_VERSION, tag, CHIP, offer, clock_us() };
  frame_send(WELCOME, &message, sizeof message);
}

static void answer(uint16_t to_session, uint8_t verdict) {
  configured_t message = { to_session, verdict };
  frame_send(CONFIGURED, &message, sizeof message);
}

static void show(uint8_t bits) {
  indicators = bits;
  for (uint8_t i = 0; i < INDICATORS; i++) pin_drive(setup.indicator_pins[i], bits >> i & 1 ? HIGH : LOW);
}

static void release_pins(void) {
  servos_finish();
  for (uint8_t i = 0; i < 2; i++) pin_drive(setup.servos[i].pin, FLOATING);
  for (uint8_t i = 0; i < INDICATORS; i++) pin_drive(setup.indicator_pins[i], FLOATING);
  pin_drive(setup.kill_pin, FLOATING);
  spare_release();
}

static uint8_t configure(const host_message_t *message) {
  if (session && message->session == session) return VERDICT_OK; /* Our answer was lost. */
  if (!offer || message->session != offer) return VERDICT_STALE;
  uint8_t verdict = setup_verdict(&message->setup);
  if (verdict != VERDICT_OK) return verdict;

  guard_trip(TRIP_NEW_SESSION);
  if (session) release_pins();
  setup = message->setup;
  session = offer;
  offer = counter = 0;
  watchdog_configure(&setup);
  if (setup.escs.left_pin == NONE) escs_finish();
  else escs_start(setup.escs.stop_us, setup.escs.pulse_hz);
  servos_start(setup.servos);
  show(0);
  guard_watch_kill_switch(setup.kill_pin);
  jobs_start(setup.i2c_khz);
  return VERDICT_OK;
}

/* Not clamped: the nearest limit to a nonsense such as 0 would be full reverse. */
static uint16_t esc_us(uint16_t wanted_us) {
  return wanted_us >= setup.escs.min_us && wanted_us <= setup.escs.max_us ? wanted_us : setup.escs.stop_us;
}

static void obey(const command_t *command, uint16_t spare_levels) {
  uint32_t age_us = clock_us() - command->echo_us;
  if (command->counter <= counter || age_us > LATE_US) {
    refused_frames++;
    return;
  }
  counter = command->counter;
  /* Counted from the echoed time, so that commands queued on a slow link cannot outlive their host for longer.
   * 65536 / 131 is just over 1000 / 2, and multiplying is far quicker than dividing. */
  uint8_t lifetime_ms = (DEADLINE_US - age_us) / 2 * 131 >> 16;
  uint16_t left_us = esc_us(command->left_us), right_us = esc_us(command->right_us);
  if (setup.escs.left_pin == OC1A_PIN) guard_command(command->arm_key, left_us, right_us, lifetime_ms);
  else guard_command(command->arm_key, right_us, left_us, lifetime_ms);
  escs_follow_command();
  servos_set(command->servo_us);
  if (command->indicators != indicators) show(command->indicators);
  spare_command(spare_levels, lifetime_ms);
}

/* A session has one declaration. A repeat of it changes nothing, and the readings answer both. */
static void declare(const spare_pin_t *pins, uint8_t count) {
  if (spare_started()) return;
  if (setup_allows_spares(&setup, pins, count)) return spare_start(pins, count);
  answer(session, VERDICT_BAD_PIN);
}

/* The lengths of payloads, without any bytes to be written to I2C. */
enum {
  HEAD = sizeof session,
  TRANSFER_LENGTH = HEAD + offsetof(i2c_request_t, write),
  POLL_LENGTH = TRANSFER_LENGTH + offsetof(poll_t, request),
  COMMAND_LENGTH = HEAD + sizeof(command_t),
};

static bool length_fits(uint8_t id, uint8_t length) {
  switch (id) {
  case HELLO: return length == 1;
  case CONFIGURE: return length == HEAD + sizeof(setup_t);
  case COMMAND: return length == COMMAND_LENGTH || length == HEAD + offsetof(command_t, spare_levels);
  case TRANSFER: return length >= TRANSFER_LENGTH;
  case POLL: return length >= POLL_LENGTH;
  case STOP_POLL: return length == HEAD + 1;
  case DECLARE:
    return length > HEAD && length <= HEAD + SPARE_PINS * sizeof(spare_pin_t) && (length - HEAD) % sizeof(spare_pin_t) == 0;
  default: return false;
  }
}

void session_handle(const host_message_t *message, uint8_t length) {
  uint8_t id = message->id;
  if (!length_fits(id, length)) {
    bad_frames++;
  } else if (id == HELLO) {
    welcome(message->hello_tag);
  } else if (id == CONFIGURE) {
    answer(message->session, configure(message));
  } else if (!session || message->session != session) {
    refused_frames++;
  } else if (id == COMMAND) {
    obey(&message->command, length == COMMAND_LENGTH ? message->command.spare_levels : 0);
  } else if (id == TRANSFER) {
    jobs_add_transfer(&message->transfer, length - TRANSFER_LENGTH);
  } else if (id == POLL) {
    jobs_add_poll(&message->poll, length - POLL_LENGTH);
  } else if (id == DECLARE) {
    declare(message->spare_pins, (length - HEAD) / sizeof(spare_pin_t));
  } else {
    jobs_stop_poll(message->stop_slot);
  }
}

static void send_status(guard_t seen) {
  status_t status = {
    .flags = (seen.armed ? FLAG_ARMED : 0) | (seen.kill_open ? FLAG_KILL_OPEN : 0) | (twi_stuck ? FLAG_I2C_STUCK : 0) |
             FLAG_COUNTS_OVERRUNS | overrun_frames << OVERRUNS_SHIFT,
    .session = session,
    .counter = counter,
    .arm_key = seen.arm_key,
    .trip = seen.trip,
    .reset_cause = reset_cause,
    .bad_frames = bad_frames,
    .refused_frames = refused_frames,
    .i2c_timeouts = twi_timeouts,
  };
  uint8_t count = 0;
  for (uint8_t i = 0; session && i < ANALOG_CHANNELS; i++) {
    if (setup.analog_channels[i] != NONE) status.analog[count++] = analog_read(setup.analog_channels[i]);
  }
  status.time_us = clock_us();
  frame_send(STATUS, &status, offsetof(status_t, analog) + count * sizeof status.analog[0]);
}

void session_report(void) {
  static uint8_t due_ms = STATUS_PERIOD_MS, reported_key = 1;
  int8_t overdue_ms = clock_ms - due_ms;
  bool due = overdue_ms >= 0 && (overdue_ms >= STATUS_PATIENCE_MS || !jobs_pacer_running());
  if (!due && guard.arm_key == reported_key) return;
  if (due) due_ms += STATUS_PERIOD_MS;
  guard_t seen = guard_snapshot();
  reported_key = seen.arm_key;
  send_status(seen);
  if (due) spare_report(session);
}
