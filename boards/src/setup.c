#include "setup.h"
#include "pins.h"

/* The longest ESC pulse must leave this much of its period low. */
#define ESC_GAP_US 150

typedef struct {
  uint8_t bits[(PIN_COUNT + 7) / 8];
} pin_set_t;

static bool has(const pin_set_t *set, uint8_t pin) { return pin < PIN_COUNT && set->bits[pin / 8] >> pin % 8 & 1; }

/* False if the pin is taken, or is no pin. */
static bool claim(pin_set_t *taken, uint8_t pin) {
  if (pin < FIRST_FREE_PIN || pin >= PIN_COUNT || has(taken, pin)) return false;
  taken->bits[pin / 8] |= 1 << pin % 8;
  return true;
}

/* Every bootloader blinks the LED's pin, and the LED overpowers a pull-up. */
static bool claim_signal(pin_set_t *taken, uint8_t pin) { return pin != LED_PIN && claim(taken, pin); }

static bool claim_esc(pin_set_t *taken, uint8_t pin) { return (pin == OC1A_PIN || pin == OC1B_PIN) && claim(taken, pin); }

static bool pins_fit(const setup_t *setup) {
  pin_set_t taken = { { 0 } };
  bool fit = claim(&taken, SDA_PIN) && claim(&taken, SCL_PIN) && claim_esc(&taken, setup->escs.left_pin) &&
             claim_esc(&taken, setup->escs.right_pin) && claim_signal(&taken, setup->servos[0].pin) &&
             claim_signal(&taken, setup->servos[1].pin) &&
             (setup->kill_pin == NONE || claim_signal(&taken, setup->kill_pin));
  for (uint8_t i = 0; i < INDICATORS; i++) {
    uint8_t pin = setup->indicator_pins[i];
    if (pin != NONE && !claim(&taken, pin)) fit = false;
  }
  for (uint8_t i = 0; i < ANALOG_CHANNELS; i++) {
    uint8_t channel = setup->analog_channels[i];
    if (channel != NONE && (channel >= ANALOG_COUNT || has(&taken, FIRST_ANALOG_PIN + channel))) fit = false;
  }
  return fit;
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
  if (!pins_fit(setup)) return VERDICT_BAD_PIN;
  if (!pulses_fit(setup)) return VERDICT_BAD_PULSE;
  return within(50, setup->i2c_khz, 400) ? VERDICT_OK : VERDICT_BAD_I2C_RATE;
}
