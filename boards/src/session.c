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

static void show(uint8_t bits) {
  indicators = bits;
  for (uint8_t i = 0; i < INDICATORS; i++) pin_drive(setup.indicator_pins[i], bits >> i & 1 ? HIGH : LOW);
}

static void release_pins(void) {
  servos_finish();
  for (uint8_t i = 0; i < 2; i++) pin_drive(setup.servos[i].pin, FLOATING);
  for (uint8_t i = 0; i < INDICATORS; i++) pin_drive(setup.indicator_pins[i], FLOATING);
  pin_drive(setup.kill_pin, FLOATING);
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
  escs_start(setup.escs.stop_us, setup.escs.pulse_hz);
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

static void obey(const command_t *command) {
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
}

/* The length of each message's payload, without any bytes to be written to I2C. */
static uint8_t fixed_length(uint8_t id) {
  const uint8_t head = sizeof session, request = offsetof(i2c_request_t, write);
  switch (id) {
  case HELLO: return 1;
  case CONFIGURE: return head + sizeof(setup_t);
  case COMMAND: return head + sizeof(command_t);
  case TRANSFER: return head + request;
  case POLL: return head + offsetof(poll_t, request) + request;
  case STOP_POLL: return head + 1;
  default: return 255;
  }
}

void session_handle(const host_message_t *message, uint8_t length) {
  uint8_t id = message->id, fixed = fixed_length(id);
  if (length < fixed || (length > fixed && id != TRANSFER && id != POLL)) {
    bad_frames++;
  } else if (id == HELLO) {
    welcome(message->hello_tag);
  } else if (id == CONFIGURE) {
    configured_t answer = { message->session, configure(message) };
    frame_send(CONFIGURED, &answer, sizeof answer);
  } else if (!session || message->session != session) {
    refused_frames++;
  } else if (id == COMMAND) {
    obey(&message->command);
  } else if (id == TRANSFER) {
    jobs_add_transfer(&message->transfer, length - fixed);
  } else if (id == POLL) {
    jobs_add_poll(&message->poll, length - fixed);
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
}
