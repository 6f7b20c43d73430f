#include "setup.h"
#include "pins.h"

/* The longest ESC pulse must leave this much of its period low. */
#define ESC_GAP_US 150

/* It has room for the Nano's A6 and A7, which are analog channels and no digital pins. */
typedef struct {
  uint8_t bits[(FIRST_ANALOG_PIN + ANALOG_COUNT + 7) / 8];
} pin_set_t;

/* False if the pin was taken already. */
static bool take(pin_set_t *taken, uint8_t pin) {
  uint8_t *byte = &taken->bits[pin / 8], mask = 1 << pin % 8;
  bool was_free = !(*byte & mask);
  *byte |= mask;
  return was_free;
}

static bool claim(pin_set_t *taken, uint8_t pin) { return pin >= FIRST_FREE_PIN && pin < PIN_COUNT && take(taken, pin); }

/* Every bootloader blinks the LED's pin, and the LED overpowers a pull-up. */
static bool claim_signal(pin_set_t *taken, uint8_t pin) { return pin != LED_PIN && claim(taken, pin); }

static bool claim_channel(pin_set_t *taken, uint8_t channel) {
  return channel < ANALOG_COUNT && take(taken, FIRST_ANALOG_PIN + channel);
}

static bool escs_fit(uint8_t left, uint8_t right) {
  return (left == OC1A_PIN && right == OC1B_PIN) || (left == OC1B_PIN && right == OC1A_PIN) ||
         (left == NONE && right == NONE);
}

/* The ESCs' pins are kept for them even on a rig that has none. */
static bool claim_setup(pin_set_t *taken, const setup_t *setup) {
  bool fit = take(taken, SDA_PIN) && take(taken, SCL_PIN) && take(taken, OC1A_PIN) && take(taken, OC1B_PIN) &&
             escs_fit(setup->escs.left_pin, setup->escs.right_pin) &&
             (setup->kill_pin == NONE || claim_signal(taken, setup->kill_pin));
  for (uint8_t i = 0; i < 2; i++) {
    uint8_t pin = setup->servos[i].pin;
    if (pin != NONE && !claim_signal(taken, pin)) fit = false;
  }
  for (uint8_t i = 0; i < INDICATORS; i++) {
    uint8_t pin = setup->indicator_pins[i];
    if (pin != NONE && !claim(taken, pin)) fit = false;
  }
  for (uint8_t i = 0; i < ANALOG_CHANNELS; i++) {
    uint8_t channel = setup->analog_channels[i];
    if (channel != NONE && !claim_channel(taken, channel)) fit = false;
  }
  return fit;
}

static bool claim_spare(pin_set_t *taken, spare_pin_t spare) {
  switch (spare.mode) {
  case SPARE_OUTPUT: return claim(taken, spare.pin);
  case SPARE_INPUT:
  case SPARE_PULL_UP: return claim_signal(taken, spare.pin);
  case SPARE_ANALOG: return claim_channel(taken, spare.pin);
  default: return false;
  }
}

bool setup_allows_spares(const setup_t *setup, const spare_pin_t *pins, uint8_t count) {
  pin_set_t taken = { { 0 } };
  claim_setup(&taken, setup);
  uint8_t analog_count = 0;
  for (uint8_t i = 0; i < count; i++) {
    if (pins[i].mode == SPARE_ANALOG) analog_count++;
    else if (analog_count > 0) return false; /* Analog inputs come last. */
    if (!claim_spare(&taken, pins[i])) return false;
  }
  return analog_count <= SPARE_ANALOG_PINS;
}

static bool within(uint16_t least, uint16_t value, uint16_t most) { return least <= value && value <= most; }

static bool pulses_fit(const setup_t *setup) {
  for (const servo_setup_t *servo = setup->servos; servo < setup->servos + 2; servo++) {
    if (!within(400, servo->min_us, servo->park_us) || !within(servo->park_us, servo->max_us, 2700)) return false;
  }
  const esc_setup_t *escs = &setup->escs;
  return within(50, escs->pulse_hz, 400) && within(500, escs->min_us, escs->stop_us) &&
         within(escs->stop_us, escs->max_us, 2500) && escs->max_us + ESC_GAP_US <= 1000000UL / escs->pulse_hz;
}

uint8_t setup_verdict(const setup_t *setup) {
  pin_set_t taken = { { 0 } };
  if (!claim_setup(&taken, setup)) return VERDICT_BAD_PIN;
  if (!pulses_fit(setup)) return VERDICT_BAD_PULSE;
  return within(50, setup->i2c_khz, 400) ? VERDICT_OK : VERDICT_BAD_I2C_RATE;
}
