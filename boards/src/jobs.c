#include "jobs.h"
#include <stddef.h>
#include <string.h>
#include "clock.h"
#include "frame.h"
#include "twi.h"

#define SHORTEST_PERIOD_US 1000UL
#define LONGEST_PERIOD_US 60000000UL
/* A byte read takes 8/7 of a byte on the link. */
#define REPLY_US_PER_BYTE 23

typedef struct {
  bool used;
  uint8_t slot, write_length;
  uint32_t period_us, due_us; /* On clock_tick_us(). */
  i2c_request_t request;
} job_t;

static job_t polls[POLL_SLOTS], transfers[TRANSFERS];
static uint8_t oldest_transfer, byte_us;
/* The quickest poll is the IMU's, which paces the host's loop. Other jobs keep out of its way. */
static job_t *pacer, *running;
static i2c_reply_t reply;
/* The jobs are looked over only after a tick or a change. */
static bool changed;
static uint8_t looked_ms;

void jobs_start(uint16_t i2c_khz) {
  twi_start(i2c_khz);
  memset(polls, 0, sizeof polls);
  memset(transfers, 0, sizeof transfers);
  pacer = running = NULL;
  byte_us = 9000 / i2c_khz;
}

static void refuse(uint8_t slot, uint8_t tag) {
  i2c_outcome_t refusal = { slot, tag, I2C_REFUSED, clock_us() };
  frame_send(I2C_REPLY, &refusal, sizeof refusal);
}

static bool fits(const i2c_request_t *request, uint8_t write_length) {
  return request->address < 0x80 && request->read_length <= READ_BYTES && write_length <= WRITE_BYTES;
}

static void fill(job_t *job, uint8_t slot, uint32_t period_us, const i2c_request_t *request, uint8_t write_length) {
  *job = (job_t){ true, slot, write_length, period_us, clock_tick_us(), *request };
  changed = true;
}

void jobs_add_transfer(const i2c_request_t *request, uint8_t write_length) {
  for (uint8_t i = 0; i < TRANSFERS && fits(request, write_length); i++) {
    job_t *job = &transfers[(oldest_transfer + i) % TRANSFERS];
    if (!job->used) return fill(job, NONE, 0, request, write_length);
  }
  refuse(NONE, request->tag);
}

static void choose_pacer(void) {
  pacer = NULL;
  for (job_t *job = polls; job < polls + POLL_SLOTS; job++) {
    if (job->used && (!pacer || job->period_us < pacer->period_us)) pacer = job;
  }
}

void jobs_add_poll(const poll_t *poll, uint8_t write_length) {
  bool timely = poll->period_us >= SHORTEST_PERIOD_US && poll->period_us <= LONGEST_PERIOD_US;
  if (poll->slot >= POLL_SLOTS || !timely || !fits(&poll->request, write_length)) {
    return refuse(poll->slot, poll->request.tag);
  }
  job_t *job = &polls[poll->slot];
  if (job->used && job->request.tag == poll->request.tag) return;
  fill(job, poll->slot, poll->period_us, &poll->request, write_length);
  choose_pacer();
}

void jobs_stop_poll(uint8_t slot) {
  if (slot < POLL_SLOTS) polls[slot].used = false;
  choose_pacer();
}

static inline bool is_before(uint32_t a_us, uint32_t b_us) { return (int32_t)(a_us - b_us) < 0; }

static uint16_t cost_us(const job_t *job) {
  uint8_t byte_count = job->write_length + job->request.read_length + 3;
  return byte_count * (byte_us + REPLY_US_PER_BYTE) + job->request.pause_us;
}

/* Another job may go if it will be out of the pacer's way in time, or has just waited for the pacer. */
static job_t *choose(uint32_t now_us, bool after_pacer) {
  bool pacer_due = pacer && !is_before(now_us, pacer->due_us);
  if (pacer_due && !after_pacer) return pacer;
  job_t *other = transfers[oldest_transfer].used ? &transfers[oldest_transfer] : NULL;
  for (job_t *job = polls; job < polls + POLL_SLOTS; job++) {
    if (job->used && job != pacer && (!other || is_before(job->due_us, other->due_us))) other = job;
  }
  bool other_due = other && !is_before(now_us, other->due_us);
  if (other_due && (!pacer || after_pacer || is_before(now_us + cost_us(other), pacer->due_us))) return other;
  return pacer_due ? pacer : NULL;
}

static void begin(job_t *job, uint32_t now_us) {
  /* A copy, since the host may replace a poll while it is on the bus. */
  static i2c_request_t request;
  memcpy(&request, &job->request, offsetof(i2c_request_t, write) + job->write_length);
  reply.head.slot = job->slot;
  reply.head.tag = request.tag;
  twi_begin(&request, job->write_length, &reply);
  running = job;
  job->due_us += job->period_us;
  /* Missed polls are not made up: their samples have gone. */
  if (!is_before(now_us, job->due_us)) job->due_us = now_us + job->period_us;
}

void jobs_run(void) {
  static uint8_t read_length;
  bool after_pacer = false;
  if (running) {
    if (!twi_finished()) return;
    frame_send(I2C_REPLY, &reply, sizeof reply.head + (reply.head.result == I2C_OK ? read_length : 0));
    if (reply.head.slot == NONE) {
      running->used = false;
      oldest_transfer = (oldest_transfer + 1) % TRANSFERS;
    }
    after_pacer = running == pacer;
    running = NULL;
  } else if (!changed && looked_ms == clock_ms) {
    return;
  }
  changed = false;
  looked_ms = clock_ms;
  uint32_t now_us = clock_tick_us();
  job_t *job = choose(now_us, after_pacer);
  if (!job) return;
  read_length = job->request.read_length;
  begin(job, now_us);
}

bool jobs_pacer_running(void) { return running && running == pacer; }
