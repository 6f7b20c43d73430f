/* The messages of docs/protocol.md, as src/hardware/wire/messages.ts has them.
 * The AVR is little-endian and pads nothing, so each struct is its own wire format. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#define PROTOCOL_VERSION 1
/* Rises when the firmware learns something that an older host need not know of. */
#define FIRMWARE_REVISION 1
#define FIRMWARE_NAME "twinhelm"
#define LINK_BAUD 500000UL

#define STATUS_PERIOD_MS 20
#define LATE_US 100000UL
#define DEADLINE_US 160000UL

#define NONE 0xFF /* No pin, channel or slot. */
#define INDICATORS 4
#define ANALOG_CHANNELS 4
#define POLL_SLOTS 6
#define TRANSFERS 2
#define WRITE_BYTES 24
#define READ_BYTES 64
#define SPARE_PINS 16
#define SPARE_ANALOG_PINS 6

enum { HELLO = 1, CONFIGURE, COMMAND, TRANSFER, POLL, STOP_POLL, DECLARE };
enum { WELCOME = 9, CONFIGURED, STATUS, I2C_REPLY, READINGS };

enum { TRIP_NONE, TRIP_DEADLINE, TRIP_KILL_SWITCH, TRIP_WATCHDOG, TRIP_NEW_SESSION };
enum { RESET_UNKNOWN, RESET_POWER_ON, RESET_EXTERNAL, RESET_BROWN_OUT, RESET_WATCHDOG };
enum { VERDICT_OK, VERDICT_STALE, VERDICT_BAD_PIN, VERDICT_BAD_PULSE, VERDICT_BAD_I2C_RATE };
enum { I2C_OK, I2C_NO_ANSWER, I2C_BUS_STUCK, I2C_REFUSED };
enum { SPARE_OUTPUT, SPARE_INPUT, SPARE_PULL_UP, SPARE_ANALOG };
enum { FLAG_ARMED = 1, FLAG_KILL_OPEN = 2, FLAG_I2C_STUCK = 4, FLAG_COUNTS_OVERRUNS = 8 };
#define OVERRUNS_SHIFT 4 /* The count is the top four bits of the flags. */

typedef struct {
  uint8_t left_pin, right_pin;
  uint16_t min_us, stop_us, max_us, pulse_hz;
} esc_setup_t;

typedef struct {
  uint8_t pin;
  uint16_t min_us, park_us, max_us;
} servo_setup_t;

typedef struct {
  esc_setup_t escs;
  servo_setup_t servos[2];
  uint8_t kill_pin, indicator_pins[INDICATORS], analog_channels[ANALOG_CHANNELS];
  uint16_t i2c_khz;
  uint8_t watchdog_may_reset;
} setup_t;

/* For an analog input, `pin` is its channel. */
typedef struct {
  uint8_t pin, mode;
} spare_pin_t;

/* On the wire `spare_levels` may be left out. */
typedef struct {
  uint32_t counter, echo_us;
  uint8_t arm_key;
  uint16_t left_us, right_us, servo_us[2];
  uint8_t indicators;
  uint16_t spare_levels;
} command_t;

/* On the wire `write` holds only as many bytes as are to be written. */
typedef struct {
  uint8_t tag, address, read_length, pause_us, write[WRITE_BYTES];
} i2c_request_t;

typedef struct {
  uint8_t slot;
  uint32_t period_us;
  i2c_request_t request;
} poll_t;

typedef struct {
  uint8_t id;
  union {
    uint8_t hello_tag;
    struct {
      uint16_t session;
      union {
        setup_t setup;
        command_t command;
        i2c_request_t transfer;
        poll_t poll;
        uint8_t stop_slot;
        spare_pin_t spare_pins[SPARE_PINS]; /* On the wire, only as many as there are. */
      };
    };
  };
} host_message_t;

typedef struct {
  uint8_t protocol, tag, chip;
  uint16_t offer;
  uint32_t time_us;
} welcome_t;

typedef struct {
  uint16_t session;
  uint8_t verdict;
} configured_t;

/* On the wire `analog` holds only the configured channels. */
typedef struct {
  uint8_t flags;
  uint32_t time_us;
  uint16_t session;
  uint32_t counter;
  uint8_t arm_key, trip, reset_cause;
  uint16_t bad_frames, refused_frames, i2c_timeouts, analog[ANALOG_CHANNELS];
} status_t;

/* On the wire `analog` holds only the declared channels. */
typedef struct {
  uint16_t session, levels, analog[SPARE_ANALOG_PINS];
} readings_t;

typedef struct {
  uint8_t slot, tag, result;
  uint32_t time_us;
} i2c_outcome_t;

/* On the wire `bytes` holds only what was read. */
typedef struct {
  i2c_outcome_t head;
  uint8_t bytes[READ_BYTES];
} i2c_reply_t;
