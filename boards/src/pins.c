#include "pins.h"
#include <avr/pgmspace.h>

/* Each pin's port and bit, in two characters. */
#if defined(__AVR_ATmega2560__)
static const char PLACES[] PROGMEM = "E0E1E4E5G5E3H3H4H5H6" "B4B5B6B7J1J0H1H0D3D2" "D1D0A0A1A2A3A4A5A6A7"
                                     "C7C6C5C4C3C2C1C0D7G2" "G1G0L7L6L5L4L3L2L1L0" "B3B2B1B0F0F1F2F3F4F5"
                                     "F6F7K0K1K2K3K4K5K6K7";
static volatile uint8_t *const PORTS[] PROGMEM = { &PINA, &PINB, &PINC, &PIND, &PINE, &PINF,
                                                   &PING, &PINH, 0,     &PINJ, &PINK, &PINL };
#else
static const char PLACES[] PROGMEM = "D0D1D2D3D4D5D6D7B0B1" "B2B3B4B5C0C1C2C3C4C5";
static volatile uint8_t *const PORTS[] PROGMEM = { 0, &PINB, &PINC, &PIND };
#endif

pin_t pin_find(uint8_t number) {
  if (number >= PIN_COUNT) return (pin_t){ 0 };
  uint8_t port = pgm_read_byte(&PLACES[2 * number]) - 'A';
  uint8_t bit = pgm_read_byte(&PLACES[2 * number + 1]) - '0';
  return (pin_t){ (port_t *)pgm_read_word(&PORTS[port]), 1 << bit };
}

void pin_drive(uint8_t number, drive_t drive) {
  pin_t pin = pin_find(number);
  if (!pin.port) return;
  bool output = drive == LOW || drive == HIGH, set = drive == PULLED_UP || drive == HIGH;
  /* In this order, no pin is driven high on the way. */
  if (!output) pin.port->direction &= ~pin.mask;
  if (set != (bool)(pin.port->out & pin.mask)) pin_toggle(pin);
  if (output) pin.port->direction |= pin.mask;
}

uint16_t analog_read(uint8_t channel) {
#ifdef MUX5
  ADCSRB = channel > 7 ? _BV(MUX5) : 0;
#endif
  ADMUX = _BV(REFS0) | (channel & 7);                                   /* Against the 5 V supply. */
  ADCSRA = _BV(ADEN) | _BV(ADSC) | _BV(ADPS2) | _BV(ADPS1) | _BV(ADPS0); /* At 125 kHz. */
  loop_until_bit_is_clear(ADCSRA, ADSC);
  return ADC;
}
