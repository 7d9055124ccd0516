// The two motor channels, with the board's own ramp and heat limit.
#pragma once

#include <util/atomic.h>

#include "protocol.h"

namespace motors {

// However the host's limit leaps, ours takes a quarter of a second from nothing to full.
constexpr int16_t RAMP_PER_TICK = 4L * FULL_TORQUE / TICK_HZ;
// Heat is the mean square of torque over 33 s, as a share of 2^24. From the first mark, which full
// torque reaches in 4 s, the limit falls to meet the second at 40%: what a motor can keep up.
constexpr uint8_t HEAT_MEMORY_SHIFT = 11;
constexpr int32_t WARM = 0.12 * (1L << 24), HOT = 0.16 * (1L << 24);
constexpr int32_t HEAT_PER_TORQUE = (HOT - WARM) / (0.6 * FULL_TORQUE);

static uint8_t reversed;
static int16_t ramps[2];
static volatile int16_t loads[2], heat_limits[2] = {FULL_TORQUE, FULL_TORQUE};
static int32_t heats[2];

// Fast PWM at a duty of 0 still gives a spike, so then the pin is taken off the timer.
inline void set_duty(uint8_t motor, uint8_t duty) {
  const uint8_t connected = motor ? _BV(COM0A1) : _BV(COM0B1);
  (motor ? OCR0A : OCR0B) = duty;
  TCCR0A = duty ? TCCR0A | connected : TCCR0A & ~connected;
}

inline void stop() {
  for (uint8_t motor = 0; motor < 2; motor++) {
    set_duty(motor, 0);
    loads[motor] = ramps[motor] = 0;
  }
}

inline void begin(uint8_t options) {
  reversed = options;
  // 62.5 kHz is past hearing. Arduino's clock would interrupt that often, and nothing here uses it.
  TIMSK0 = 0;
  TCCR0A = _BV(WGM01) | _BV(WGM00);
  TCCR0B = _BV(CS00);
  PORTD &= ~_BV(PD7);
  PORTB &= ~_BV(PB0);
  DDRD |= _BV(PD5) | _BV(PD6) | _BV(PD7);
  DDRB |= _BV(PB0);
}

// Call it once a tick.
inline int16_t limit(uint8_t motor, uint8_t wanted) {
  const int16_t ramped = ramps[motor] + RAMP_PER_TICK, heat_limit = heat_limits[motor];
  ramps[motor] = min(ramped, wanted * 16 + wanted / 16);
  return min(ramps[motor], heat_limit);
}

inline uint8_t square_root(uint16_t square) {
  uint8_t root = 0;
  for (uint8_t bit = 128; bit; bit >>= 1) {
    const uint8_t tried = root | bit;
    if (uint16_t(tried) * tried <= square) root = tried;
  }
  return root;
}

// A Hapkit's torque goes as the square of its duty. `torque` is under FULL_TORQUE.
inline void set_torque(uint8_t motor, int16_t torque) {
  const bool is_high = (torque < 0) == bool(reversed & (motor ? REVERSE_SECOND : REVERSE_FIRST));
  const uint16_t load = loads[motor] = abs(torque);
  const uint8_t duty = load ? square_root(load * 16) : 0;
  if (motor) is_high ? PORTD |= _BV(PD7) : PORTD &= ~_BV(PD7);
  else is_high ? PORTB |= _BV(PB0) : PORTB &= ~_BV(PB0);
  set_duty(motor, duty);
}

// Call it every 16 ms.
inline void note_heat() {
  for (uint8_t motor = 0; motor < 2; motor++) {
    int32_t load;
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) load = loads[motor];
    heats[motor] += (load * load - heats[motor]) >> HEAT_MEMORY_SHIFT;
    const int32_t excess = heats[motor] - WARM;
    const int16_t heat_limit = FULL_TORQUE - (excess > 0 ? excess / HEAT_PER_TORQUE : 0);
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) heat_limits[motor] = heat_limit;
  }
}

inline bool is_hot() { return max(heats[0], heats[1]) > WARM; }

}  // namespace motors
