// The MPU-6050. Its bus runs on interrupts, so a loose wire can hold nothing else up.
#pragma once

#include <util/delay.h>
#include <util/twi.h>

#include "protocol.h"

namespace imu {

constexpr uint8_t FIRST_ADDRESS = 0x68;  // or 0x69, with AD0 high
constexpr uint8_t DATA_REGISTER = 0x3B, DATA_BYTES = 14;
// Wake on the gyro's clock; a 94 Hz filter; 1 kHz; ±500 °/s; ±4 g.
constexpr uint8_t SETTINGS[][2] = {{0x6B, 1}, {0x1A, 2}, {0x19, 0}, {0x1B, 1 << 3}, {0x1C, 1 << 3}};
constexpr uint8_t SETTING_COUNT = sizeof SETTINGS / sizeof SETTINGS[0];
constexpr uint8_t GO = _BV(TWINT) | _BV(TWEN) | _BV(TWIE);
constexpr uint8_t PATIENCE_MS = 20;

enum Progress : uint8_t { FAILED, BUSY, DONE };

static volatile Progress progress;
static uint8_t address = FIRST_ADDRESS;
static uint8_t stage;  // which setting is being written, and after the last of them, data is read
static uint8_t sent_count, read_count;
static volatile uint8_t data[DATA_BYTES];
static volatile uint8_t patience_ms;

inline bool is_present() { return patience_ms; }

inline void begin(bool is_wanted) {
  TWCR = 0;
  TWSR = 0;
  TWBR = (F_CPU / 400000 - 16) / 2;
  if (is_wanted) PORTC |= _BV(PC4) | _BV(PC5);
  progress = FAILED;
  patience_ms = 0;
}

// A reset in the middle of a read can leave the sensor holding SDA low, until it is clocked on.
inline void clock_out_stuck_bit() {
  if (PINC & _BV(PC4)) return;
  PORTC &= ~_BV(PC5);
  DDRC |= _BV(PC5);
  _delay_us(5);
  DDRC &= ~_BV(PC5);
  PORTC |= _BV(PC5);
  _delay_us(5);
}

// Call it each millisecond. It gives the reading that it began last time, if there is one.
inline bool take(int16_t channels[6]) {
  bool has_reading = false;
  if (progress != DONE) {  // begin again, at the other address if this one never answered
    TWCR = 0;
    clock_out_stuck_bit();
    address ^= stage == 0;
    stage = 0;
  } else if (stage < SETTING_COUNT) {
    stage++;
  } else {
    for (uint8_t channel = 0; channel < 6; channel++) {
      const uint8_t at = 2 * channel + (channel < 3 ? 0 : 2);  // past the temperature
      channels[channel] = data[at] << 8 | data[at + 1];
      has_reading |= channels[channel];
    }
    if (!has_reading) stage = 0;  // all zeros: it has lost power, and gone back to sleep
  }
  patience_ms = has_reading ? PATIENCE_MS : patience_ms - bool(patience_ms);
  progress = BUSY;
  sent_count = read_count = 0;
  TWCR = GO | _BV(TWSTA);
  return has_reading;
}

inline void finish(Progress outcome) {
  TWCR = GO | _BV(TWSTO);
  progress = outcome;
}

inline void write(uint8_t byte) {
  TWDR = byte;
  TWCR = GO;
}

}  // namespace imu

ISR(TWI_vect) {
  using namespace imu;
  const uint8_t status = TW_STATUS;
  switch (status) {
    case TW_START:
    case TW_REP_START:
      return write(address << 1 | (sent_count ? TW_READ : TW_WRITE));
    case TW_MT_SLA_ACK:
    case TW_MT_DATA_ACK:
      if (stage < SETTING_COUNT) return sent_count < 2 ? write(SETTINGS[stage][sent_count++]) : finish(DONE);
      if (sent_count++ == 0) return write(DATA_REGISTER);
      TWCR = GO | _BV(TWSTA);
      return;
    case TW_MR_DATA_ACK:
    case TW_MR_DATA_NACK:
      data[read_count++] = TWDR;
      if (read_count == DATA_BYTES) return finish(DONE);
      // fall through
    case TW_MR_SLA_ACK:
      TWCR = GO | (read_count < DATA_BYTES - 1 ? _BV(TWEA) : 0);
      return;
    default:
      return finish(FAILED);
  }
}
