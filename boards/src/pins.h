/* Arduino's pin numbers, and what each may be used for. src/hardware/profiles.ts says the same. */
#pragma once
#include <avr/io.h>
#include <stdbool.h>

#if defined(__AVR_ATmega2560__)
enum { CHIP = 1, PIN_COUNT = 70, FIRST_ANALOG_PIN = 54, ANALOG_COUNT = 16 };
enum { OC1A_PIN = 11, OC1B_PIN = 12, SDA_PIN = 20, SCL_PIN = 21 };
enum { OC1A_MASK = _BV(PB5), OC1B_MASK = _BV(PB6) };
#else
enum { CHIP = 0, PIN_COUNT = 20, FIRST_ANALOG_PIN = 14, ANALOG_COUNT = 8 }; /* A6 and A7 are the Nano's. */
enum { OC1A_PIN = 9, OC1B_PIN = 10, SDA_PIN = 18, SCL_PIN = 19 };
enum { OC1A_MASK = _BV(PB1), OC1B_MASK = _BV(PB2) };
#endif
enum { FIRST_FREE_PIN = 2, LED_PIN = 13 };

/* A port's three registers lie in a row. */
typedef struct {
  volatile uint8_t in, direction, out;
} port_t;

typedef struct {
  port_t *port;
  uint8_t mask;
} pin_t;

typedef enum { FLOATING, PULLED_UP, LOW, HIGH } drive_t;

/* Its port is null for a number that is no pin. */
pin_t pin_find(uint8_t number);
/* Does nothing for a number that is no pin. */
void pin_drive(uint8_t number, drive_t drive);
static inline bool pin_is_high(pin_t pin) { return pin.port->in & pin.mask; }
/* Writing to a port's input register toggles just those outputs, in one instruction. */
static inline void pin_toggle(pin_t pin) { pin.port->in = pin.mask; }
/* Takes 104 us. */
uint16_t analog_read(uint8_t channel);
