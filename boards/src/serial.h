/* The UART, with a ring of bytes each way. */
#pragma once
#include <avr/io.h>
#include <stdbool.h>
#include <stdint.h>

void serial_start(void);
bool serial_has_byte(void);
uint8_t serial_get(void);
/* Waits if the ring is full, which is for 20 us at most. */
void serial_put(uint8_t byte);

/* A ring's size is a power of two. */
#define RING_NEXT(ring, index) (uint8_t)(((index) + 1) & (sizeof ring.bytes - 1))

typedef struct {
  /* Set when a byte is lost because we were too slow for it, which is no fault of the cable. */
  bool overrun;
  uint8_t head, tail, bytes[64]; /* Two commands. */
} serial_in_t;
extern volatile serial_in_t serial_in;

/* Takes a byte from the UART, if it has one. Interrupts must be off.
 * The UART holds only 40 us of bytes, and every timer's interrupt goes before its own. So each of those that is
 * long takes the bytes itself, and no run of them can cause an overrun. */
static inline __attribute__((always_inline)) void serial_receive(void) {
  uint8_t status = UCSR0A;
  if (!(status & _BV(RXC0))) return;
  uint8_t head = serial_in.head;
  serial_in.bytes[head] = UDR0;
  head = RING_NEXT(serial_in, head);
  if (status & _BV(DOR0)) serial_in.overrun = true;
  if (head == serial_in.tail) serial_in.overrun = true;
  else serial_in.head = head;
}

static inline __attribute__((always_inline)) void serial_receive_all(void) {
  while (bit_is_set(UCSR0A, RXC0)) serial_receive();
}
