#include "twi.h"
#include <avr/interrupt.h>
#include <util/delay.h>
#include <util/twi.h>
#include "clock.h"
#include "pins.h"

/* How long a device may hold the clock low. Once the bus is known to be stuck we give up sooner. */
#define TIMEOUT_MS 20
#define TIMEOUT_WHILE_STUCK_MS 2
#define GO (_BV(TWINT) | _BV(TWEN) | _BV(TWIE))

bool twi_stuck;
uint16_t twi_timeouts;

static volatile enum { IDLE, STARTING, RUNNING, WRITTEN, PAUSING, DONE } phase;
static volatile uint8_t progress_ms, done_count, result;
static volatile bool reading;
static const i2c_request_t *request;
static i2c_reply_t *reply;
static uint8_t write_count;
static uint16_t paused_at_us;

/* A device that was cut off in mid-byte holds SDA low until it has been clocked to the end of that byte. */
static void free_the_bus(void) {
  TWCR = 0;
  pin_drive(SDA_PIN, PULLED_UP);
  for (uint8_t clocks = 0; clocks < 9 && !pin_is_high(pin_find(SDA_PIN)); clocks++) {
    pin_drive(SCL_PIN, LOW);
    _delay_us(5);
    pin_drive(SCL_PIN, PULLED_UP);
    _delay_us(5);
  }
  /* A start and a stop, after which every device is listening for its address. */
  pin_drive(SCL_PIN, PULLED_UP);
  pin_drive(SDA_PIN, LOW);
  _delay_us(5);
  pin_drive(SDA_PIN, PULLED_UP);
  TWCR = _BV(TWINT) | _BV(TWEN);
}

void twi_start(uint16_t khz) {
  free_the_bus();
  phase = IDLE;
  TWSR = 0;
  TWBR = ((uint16_t)(F_CPU / 1000) / khz - 15) / 2;
}

void twi_begin(const i2c_request_t *new_request, uint8_t write_length, i2c_reply_t *new_reply) {
  request = new_request;
  reply = new_reply;
  write_count = write_length;
  reading = write_length == 0 && request->read_length > 0;
  reply->head.time_us = clock_us();
  progress_ms = clock_ms;
  phase = STARTING;
}

static inline __attribute__((always_inline)) void stop(uint8_t next_phase, uint8_t outcome) {
  TWCR = _BV(TWINT) | _BV(TWEN) | _BV(TWSTO);
  result = outcome;
  phase = next_phase;
}

ISR(TWI_vect) {
  progress_ms = clock_ms;
  uint8_t count = done_count;
  switch (TW_STATUS) {
  case TW_START:
  case TW_REP_START:
    TWDR = request->address << 1 | reading;
    TWCR = GO;
    count = 0;
    break;
  case TW_MT_SLA_ACK:
  case TW_MT_DATA_ACK:
    if (count < write_count) {
      TWDR = request->write[count++];
      TWCR = GO;
    } else if (request->read_length == 0) {
      stop(DONE, I2C_OK);
    } else if (request->pause_us > 0) {
      stop(WRITTEN, I2C_OK);
    } else {
      TWCR = _BV(TWEN); /* Keeps the bus, for a repeated start. */
      phase = WRITTEN;
    }
    break;
  case TW_MR_DATA_ACK:
    reply->bytes[count++] = TWDR;
    /* Falls through. */
  case TW_MR_SLA_ACK:
    TWCR = count + 1 < request->read_length ? GO | _BV(TWEA) : GO; /* The last byte is not acknowledged. */
    break;
  case TW_MR_DATA_NACK:
    reply->bytes[count] = TWDR;
    stop(DONE, I2C_OK);
    break;
  case TW_MT_SLA_NACK:
  case TW_MT_DATA_NACK:
  case TW_MR_SLA_NACK:
    stop(DONE, I2C_NO_ANSWER);
    break;
  default: /* A bus error or lost arbitration, which with one master means noise or a line held low. */
    stop(DONE, I2C_BUS_STUCK);
  }
  done_count = count;
}

bool twi_needs_attention(void) { return phase != IDLE && phase != RUNNING; }

bool twi_finished(void) {
  if (phase == WRITTEN) {
    reading = true;
    paused_at_us = clock_us();
    phase = request->pause_us > 0 ? PAUSING : STARTING;
  }
  if (phase == PAUSING && (uint16_t)(clock_us() - paused_at_us) >= request->pause_us) phase = STARTING;
  if (phase == STARTING && bit_is_clear(TWCR, TWSTO)) {
    phase = RUNNING;
    TWCR = GO | _BV(TWSTA);
    if (reading) reply->head.time_us = clock_us();
  }
  if (phase != DONE) {
    uint8_t since_ms = progress_ms; /* Read first, or an interrupt could put it after the time now. */
    if ((uint8_t)(clock_ms - since_ms) <= (twi_stuck ? TIMEOUT_WHILE_STUCK_MS : TIMEOUT_MS)) return false;
    TWCR = 0;
    result = I2C_BUS_STUCK;
  }
  reply->head.result = result;
  twi_stuck = result == I2C_BUS_STUCK;
  if (twi_stuck) {
    twi_timeouts++;
    free_the_bus();
  }
  phase = IDLE;
  return true;
}
