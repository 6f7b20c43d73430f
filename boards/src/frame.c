#include "frame.h"
#include <avr/pgmspace.h>
#include "firmata.h"
#include "serial.h"

#define CRC_BYTES 4
#define CRC_START 0xFFFFFFFFUL
/* Where the CRC ends up once it has taken in an intact frame's own CRC as well. */
#define CRC_OF_INTACT 0xB798B438UL

/* A CRC is linear, so the entry for a byte is those for its bits, XORed. */
#define IF_BIT(byte, bit, entry) ((byte) >> (bit) & 1 ? entry##UL : 0)
#define ENTRY(n)                                                                                              \
  (IF_BIT(n, 0, 0xF26B8303) ^ IF_BIT(n, 1, 0xE13B70F7) ^ IF_BIT(n, 2, 0xC79A971F) ^ IF_BIT(n, 3, 0x8AD958CF) ^ \
   IF_BIT(n, 4, 0x105EC76F) ^ IF_BIT(n, 5, 0x20BD8EDE) ^ IF_BIT(n, 6, 0x417B1DBC) ^ IF_BIT(n, 7, 0x82F63B78))
#define ENTRIES_4(n) ENTRY(n), ENTRY(n + 1), ENTRY(n + 2), ENTRY(n + 3)
#define ENTRIES_16(n) ENTRIES_4(n), ENTRIES_4(n + 4), ENTRIES_4(n + 8), ENTRIES_4(n + 12)
#define ENTRIES_64(n) ENTRIES_16(n), ENTRIES_16(n + 16), ENTRIES_16(n + 32), ENTRIES_16(n + 48)
static const uint32_t CRC_TABLE[256] PROGMEM = { ENTRIES_64(0), ENTRIES_64(64), ENTRIES_64(128), ENTRIES_64(192) };

static inline __attribute__((always_inline)) uint32_t crc_with(uint32_t crc, uint8_t byte) {
  return crc >> 8 ^ pgm_read_dword(&CRC_TABLE[(uint8_t)crc ^ byte]);
}

/* Packing shifts by a different amount each time. The AVR shifts one place a cycle but multiplies in two, so
 * `scale` is 1 << (the number of bits that are waiting in `bits`). */
typedef struct {
  uint8_t bits, scale;
} packer_t;

uint16_t bad_frames;
uint8_t overrun_frames;
static enum { BETWEEN, INSIDE, DAMAGED } state;
static packer_t unpacker;
static uint32_t received_crc;
static uint8_t received_count;
static union {
  host_message_t message;
  uint8_t bytes[sizeof(host_message_t) + CRC_BYTES];
} received;

/* The first frame to fail after an overrun is put down to it. */
static void count_damage(void) {
  if (serial_in.overrun) overrun_frames++;
  else bad_frames++;
  serial_in.overrun = false;
}

static void abandon(void) {
  state = DAMAGED;
  count_damage();
}

static void keep(uint8_t byte) {
  if (received_count == sizeof received) return abandon();
  received.bytes[received_count++] = byte;
  received_crc = crc_with(received_crc, byte);
}

static void unpack(uint8_t seven_bits) {
  if (received_count == 0) return keep(seven_bits); /* The id is not packed. */
  if (unpacker.scale == 1) {
    unpacker = (packer_t){ seven_bits, 0x80 };
    return;
  }
  uint16_t bits = seven_bits * unpacker.scale | unpacker.bits;
  unpacker = (packer_t){ bits >> 8, unpacker.scale >> 1 };
  keep(bits);
}

static const host_message_t *finish(uint8_t *length) {
  if (received_count > 0 && received.message.id > LAST_USER_SYSEX) {
    firmata_answer(received.message.id);
    return 0;
  }
  if (received_count <= CRC_BYTES || received_crc != CRC_OF_INTACT || unpacker.bits || unpacker.scale == 0x80) {
    count_damage();
    return 0;
  }
  *length = received_count - 1 - CRC_BYTES;
  return &received.message;
}

const host_message_t *frame_take(uint8_t byte, uint8_t *length) {
  if (byte < 0x80) {
    if (state == INSIDE) unpack(byte);
    return 0;
  }
  if (byte == END_SYSEX) {
    if (state == BETWEEN) count_damage(); /* Its start was lost. */
    bool whole = state == INSIDE;
    state = BETWEEN;
    return whole ? finish(length) : 0;
  }
  if (state == INSIDE) abandon();
  if (byte == REPORT_VERSION) firmata_answer(byte);
  if (byte == START_SYSEX) {
    state = INSIDE;
    received_count = 0;
    received_crc = CRC_START;
    unpacker = (packer_t){ 0, 1 };
  }
  return 0;
}

static packer_t pack(packer_t packer, uint8_t byte) {
  uint16_t bits = byte * packer.scale | packer.bits;
  serial_put(bits & 0x7F);
  uint8_t left_over = bits >> 7;
  if (packer.scale != 0x40) return (packer_t){ left_over, packer.scale << 1 };
  serial_put(left_over);
  return (packer_t){ 0, 1 };
}

/* The first bytes are on the wire while the rest are still being packed. */
void frame_send(uint8_t id, const void *payload, uint8_t length) {
  serial_put(START_SYSEX);
  serial_put(id);
  packer_t packer = { 0, 1 };
  uint32_t crc = crc_with(CRC_START, id);
  for (const uint8_t *byte = payload; length > 0; length--, byte++) {
    crc = crc_with(crc, *byte);
    packer = pack(packer, *byte);
  }
  for (uint8_t i = 0; i < CRC_BYTES; i++, crc >>= 8) packer = pack(packer, ~crc);
  if (packer.scale != 1) serial_put(packer.bits);
  serial_put(END_SYSEX);
}
