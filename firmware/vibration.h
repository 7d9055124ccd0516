// Vibration motors, with an overdrive kick, and the tilt board's solenoid.
#pragma once

#include "motors.h"
#include "protocol.h"

namespace vibration {

constexpr uint8_t MOTOR_PINS[2] = {_BV(PD2), _BV(PD3)};
constexpr uint8_t SOLENOID_PIN = _BV(PD4);
// The tilt board's small motors are on the big motors' supply, so both its duties are limited.
constexpr uint8_t TILT_KICK_DUTY = 96, TILT_STEADY_DUTY = 64;
// A motor's speed is taken to lag its drive by 32 ms.
constexpr uint8_t LAG_TICKS = 32 * TICKS_PER_MS;
// So the coil is on for a fifth of the time at most, whatever the host asks.
constexpr uint8_t STRIKE_TICKS = 15 * TICKS_PER_MS, REST_TICKS = 60 * TICKS_PER_MS;

static uint16_t speeds[2];  // in 256ths of a duty
static uint8_t carries[2];
static uint8_t cycle_ticks, last_taps;
static bool knows_taps, strikes_low;

// Drive it hard until it is nearly up to speed, and only then at its level.
inline uint8_t kicked(uint8_t motor, uint8_t level, uint8_t kick) {
  const uint8_t duty = speeds[motor] < level * 230U ? kick : level;
  speeds[motor] += duty * (256 / LAG_TICKS) - speeds[motor] / LAG_TICKS;
  return duty;
}

// The solenoid's pin is driven only while it strikes. So a wrong guess of its level is silent, and
// does not leave the coil on.
inline void begin(uint8_t options) {
  DDRD &= ~(MOTOR_PINS[0] | MOTOR_PINS[1] | SOLENOID_PIN);
  strikes_low = options & STRIKES_LOW;
}

inline void set_solenoid(bool is_on) {
  if (is_on && !strikes_low) PORTD |= SOLENOID_PIN;
  is_on ? DDRD |= SOLENOID_PIN : DDRD &= ~SOLENOID_PIN;
  if (!is_on) PORTD &= ~SOLENOID_PIN;
}

inline void stop() {
  PORTD &= ~(MOTOR_PINS[0] | MOTOR_PINS[1]);
  set_solenoid(false);
  knows_taps = false;
  cycle_ticks = min(cycle_ticks, REST_TICKS);
  if (cycle_ticks) cycle_ticks--;
  for (uint8_t motor = 0; motor < 2; motor++) kicked(motor, 0, 0);
}

// These pins have no PWM of their own, so each is on for its share of the ticks.
inline void drive_pins(const uint8_t levels[2]) {
  for (uint8_t motor = 0; motor < 2; motor++) {
    const uint16_t sum = carries[motor] + kicked(motor, levels[motor], 255);
    const bool is_on = sum >= 255;
    carries[motor] = sum - 255 * is_on;
    if (is_on) PORTD |= MOTOR_PINS[motor], DDRD |= MOTOR_PINS[motor];
    else PORTD &= ~MOTOR_PINS[motor];
  }
}

inline void drive_tilt_board(const uint8_t levels[2], uint8_t taps) {
  for (uint8_t motor = 0; motor < 2; motor++) {
    motors::set_duty(motor, kicked(motor, min(levels[motor], TILT_STEADY_DUTY), TILT_KICK_DUTY));
  }
  if (cycle_ticks) cycle_ticks--;
  if (knows_taps && taps != last_taps && !cycle_ticks) cycle_ticks = STRIKE_TICKS + REST_TICKS;
  last_taps = taps;
  knows_taps = true;
  set_solenoid(cycle_ticks > REST_TICKS);
}

}  // namespace vibration
