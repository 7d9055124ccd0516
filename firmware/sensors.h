// The two joints' positions and speeds, the grip switch, and the analog inputs.
#pragma once

#include <util/atomic.h>

#include "protocol.h"

struct Joint {
  int16_t counts;
  // The rest are in 256ths of a count. What is rendered trails the counts by `lag`.
  int16_t lag, speed_lag;
  int16_t quick_speed, quiet_speed;  // per tick. Walls need the first, and drag the second
};

namespace sensors {

constexpr uint8_t ANALOG_PINS[2] = {2, 5};
constexpr uint8_t ENCODER_PINS = 0b11110;  // D9 and D10, then D11 and D12
constexpr uint8_t GRIP_PIN = _BV(PD2);
constexpr uint8_t DEBOUNCE_MS = 4;
// A sensor's output takes time to fly back at its wrap, and a sample may catch it part way. So one
// sample is skipped where speed leaps by the first (100 g at a Hapkit's handle), and a few where
// the reading leaps by the second, since only such a leap could lose a turn.
constexpr int16_t LARGEST_JOLT_COUNTS = 12, LARGEST_LEAP_COUNTS = 300;
constexpr uint8_t MOST_SKIPS = 4;
constexpr int16_t FASTEST_COUNTS = 124;  // in a tick, for speeds to fit their type
constexpr int16_t LARGEST_LAG = 256;

struct Tracker {
  int16_t raw, step, coasted, wrap, lowest, highest;
  uint8_t skips;
};

static Joint joints[2];
static Tracker trackers[2];
static bool has_encoders;
static volatile int16_t encoder_counts[2];
static uint8_t encoder_pins;
// By an encoder's pins before and after, as BABA. Where both have changed an edge was missed, and
// it is turning too fast to have reversed: the tick keeps those at two counts of the last way.
static volatile int8_t encoder_steps[2][16] = {
    {0, 1, -1, 0, -1, 0, 0, 1, 1, 0, 0, -1, 0, -1, 1, 0},
    {0, 1, -1, 0, -1, 0, 0, 1, 1, 0, 0, -1, 0, -1, 1, 0},
};

inline void start_conversion(uint8_t pin) {
  ADMUX = _BV(REFS0) | pin;
  ADCSRA |= _BV(ADSC);
}

inline int16_t converted() {
  while (ADCSRA & _BV(ADSC)) continue;
  return ADC;
}

inline int16_t convert(uint8_t pin) {
  start_conversion(pin);
  return converted();
}

inline void begin(const Setup &setup) {
  const bool is_tap = setup.rig == RUMBLE_TAP;
  has_encoders = setup.rig == PANTOGRAPH && setup.options & ENCODERS;
  // A tap's unused inputs must read high, which is a motor at rest.
  PORTC = is_tap ? 0b111111 : 0;
  // 26 µs a conversion keeps a wall's delay short. The tap has time for the usual 104 µs.
  ADCSRA = _BV(ADEN) | _BV(ADPS2) | _BV(ADPS0) | (is_tap ? _BV(ADPS1) : 0);
  PORTB = has_encoders ? PORTB | ENCODER_PINS : PORTB & ~ENCODER_PINS;
  convert(0);  // the first is slow and unsettled, and the pull-ups need a moment
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    encoder_pins = PINB >> 1 & 15;
    encoder_counts[0] = encoder_counts[1] = 0;
    PCMSK0 = ENCODER_PINS;
    PCICR = has_encoders ? _BV(PCIE0) : 0;
  }
  for (uint8_t joint = 0; joint < 2; joint++) {
    // Counting from the raw reading lets the host find a saved home again.
    const int16_t raw = has_encoders ? 0 : convert(ANALOG_PINS[joint]);
    trackers[joint] = {raw, 0, 0, setup.wrap_counts[joint], raw, raw, 0};
    joints[joint] = {raw, 0, 0, 0, 0};
  }
}

// How far a wrapping sensor has moved. It coasts over a skipped sample, and makes that good after.
inline int16_t unwrap(Tracker &tracker, int16_t raw) {
  tracker.lowest = min(tracker.lowest, raw);
  tracker.highest = max(tracker.highest, raw);
  int16_t leap = raw - tracker.raw;
  if (2 * leap > tracker.wrap) leap -= tracker.wrap;
  else if (2 * leap < -tracker.wrap) leap += tracker.wrap;
  const bool is_foreseen = abs(leap - tracker.coasted - tracker.step) <= LARGEST_JOLT_COUNTS << tracker.skips;
  const bool is_doubtful = !tracker.skips || (tracker.skips < MOST_SKIPS && abs(leap) > LARGEST_LEAP_COUNTS);
  if (!is_foreseen && is_doubtful) {
    tracker.skips++;
    tracker.coasted += tracker.step;
    return tracker.step;
  }
  const int16_t moved = leap - tracker.coasted;
  tracker.step = tracker.skips ? leap / 2 : leap;
  tracker.raw = raw;
  tracker.coasted = tracker.skips = 0;
  return moved;
}

// Take off a share, and so in the end all of it: a hand at rest must feel no drag.
template <uint8_t SHIFT>
inline int16_t decayed(int16_t value) {
  return value - ((value > 0 ? value + (1 << SHIFT) - 1 : value) >> SHIFT);
}

// A stiff wall would hunt to and fro across one count, and hiss with a noisy sensor. So the last
// part of any move is followed slowly, which lets friction bring the handle to rest. Speed is
// followed more closely than position, to damp what the position's lag stirs up.
inline void follow(Joint &joint, int16_t moved) {
  const int16_t step = within(moved, FASTEST_COUNTS) * 256, behind = joint.speed_lag + step;
  joint.lag = decayed<4>(within(joint.lag + step, LARGEST_LAG));
  joint.speed_lag = decayed<4>(within(behind, LARGEST_LAG / 2));
  const int16_t speed = behind - joint.speed_lag;
  joint.quick_speed = decayed<1>(joint.quick_speed) + speed / 2;
  joint.quiet_speed = decayed<3>(joint.quiet_speed) + speed / 8;
}

inline void sample() {
  if (!has_encoders) start_conversion(ANALOG_PINS[0]);
  for (uint8_t index = 0; index < 2; index++) {
    Joint &joint = joints[index];
    int16_t moved;
    if (has_encoders) {
      ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
        moved = encoder_counts[index];
        encoder_counts[index] = 0;
      }
      for (uint8_t both = 3; moved && both < 15; both += 3) encoder_steps[index][both] = moved > 0 ? 2 : -2;
    } else {
      const int16_t raw = converted();
      if (index == 0) start_conversion(ANALOG_PINS[1]);
      moved = unwrap(trackers[index], raw);
    }
    joint.counts = uint16_t(joint.counts) + moved;
    follow(joint, moved);
  }
}

inline int16_t span(uint8_t joint) { return trackers[joint].highest - trackers[joint].lowest + 1; }

// Call it each millisecond.
inline bool is_gripped() {
  static bool gripped;
  static uint8_t differed_ms;
  differed_ms = bool(PIND & GRIP_PIN) == gripped ? 0 : differed_ms + 1;
  if (differed_ms == DEBOUNCE_MS) gripped = !gripped, differed_ms = 0;
  return gripped;
}

}  // namespace sensors

// Edges come by the tens of thousands each second, so this does nothing but look up and add.
ISR(PCINT0_vect) {
  using namespace sensors;
  const uint8_t before = encoder_pins, now = encoder_pins = uint8_t(PINB >> 1) & 15;
  encoder_counts[0] += encoder_steps[0][uint8_t((before << 2 & 12) | (now & 3))];
  encoder_counts[1] += encoder_steps[1][uint8_t((before & 12) | now >> 2)];
}
