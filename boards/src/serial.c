#include "serial.h"
#include <avr/interrupt.h>
#include <util/atomic.h>
#include "protocol.h"

#ifndef USART_RX_vect /* The Mega has four. */
#define USART_RX_vect USART0_RX_vect
#define USART_UDRE_vect USART0_UDRE_vect
#endif

#define IDLE (_BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0))

volatile serial_in_t serial_in;
/* Holds an IMU's reply and a camera's. */
static volatile struct { uint8_t head, tail, bytes[128]; } out;

void serial_start(void) {
  UCSR0A = _BV(U2X0);
  UBRR0 = F_CPU / 8 / LINK_BAUD - 1;
  UCSR0C = _BV(UCSZ01) | _BV(UCSZ00);
  UCSR0B = IDLE;
}

ISR(USART_RX_vect) { serial_receive(); }

ISR(USART_UDRE_vect) {
  uint8_t tail = out.tail;
  UDR0 = out.bytes[tail];
  out.tail = tail = RING_NEXT(out, tail);
  if (tail == out.head) UCSR0B = IDLE;
}

bool serial_has_byte(void) { return serial_in.head != serial_in.tail; }

uint8_t serial_get(void) {
  uint8_t tail = serial_in.tail, byte = serial_in.bytes[tail];
  serial_in.tail = RING_NEXT(serial_in, tail);
  return byte;
}

void serial_put(uint8_t byte) {
  uint8_t head = out.head;
  while (RING_NEXT(out, head) == out.tail) {}
  out.bytes[head] = byte;
  ATOMIC_BLOCK(ATOMIC_FORCEON) {
    out.head = RING_NEXT(out, head);
    UCSR0B = IDLE | _BV(UDRIE0);
  }
}
