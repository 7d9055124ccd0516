// The two joints' positions and speeds, the grip switch, and the analog inputs.
#pragma once

#include <util/atomic.h>

#include "protocol.h"

struct Joint {
  int16_t counts;
  // In 256ths of a count per tick. Walls need the quick one, and drag the quiet one.
  int16_t quick_speed, quiet_speed;
};

namespace sensors {

constexpr uint8_t ANALOG_PINS[2] = {2, 5};
constexpr uint8_t ENCODER_PINS = 0b11110;  // D9 and D10, then D11 and D12
constexpr uint8_t GRIP_PIN = _BV(PD2);
constexpr uint8_t DEBOUNCE_MS = 4;
// A sensor's output takes time to fly back at its wrap, and a sample may catch it part way. A
// change of speed past this, which is 100 g at a Hapkit's handle, is taken for that.
constexpr int16_t LARGEST_JOLT_COUNTS = 12;
constexpr int16_t FASTEST_COUNTS = 127;

struct Tracker {
  int16_t raw, step, wrap, lowest, highest;
  bool has_coasted;
};

static Joint joints[2];
static Tracker trackers[2];
static bool has_encoders;
static volatile int16_t encoder_counts[2];
static uint8_t encoder_pins;

inline int16_t convert(uint8_t pin) {
  ADMUX = _BV(REFS0) | pin;
  ADCSRA |= _BV(ADSC);
  while (ADCSRA & _BV(ADSC)) continue;
  return ADC;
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
    encoder_pins = PINB;
    encoder_counts[0] = encoder_counts[1] = 0;
    PCMSK0 = ENCODER_PINS;
    PCICR = has_encoders ? _BV(PCIE0) : 0;
  }
  for (uint8_t joint = 0; joint < 2; joint++) {
    // Counting from the raw reading lets the host find a saved home again.
    const int16_t raw = has_encoders ? 0 : convert(ANALOG_PINS[joint]);
    trackers[joint] = {raw, 0, setup.wrap_counts[joint], raw, raw, false};
    joints[joint] = {raw, 0, 0};
  }
}

// How far a wrapping sensor has moved: the reading's nearest meaning to what its speed foretold.
inline int16_t unwrap(Tracker &tracker, int16_t raw) {
  tracker.lowest = min(tracker.lowest, raw);
  tracker.highest = max(tracker.highest, raw);
  int16_t jolt = raw - tracker.raw - tracker.step;
  if (jolt > tracker.wrap / 2) jolt -= tracker.wrap;
  else if (jolt < -tracker.wrap / 2) jolt += tracker.wrap;
  tracker.has_coasted = !tracker.has_coasted && abs(jolt) > LARGEST_JOLT_COUNTS;
  if (tracker.has_coasted) {
    tracker.raw += tracker.step;
    return tracker.step;
  }
  const int16_t moved = tracker.step + jolt;
  tracker.raw = raw;
  tracker.step = within(moved, FASTEST_COUNTS);
  return moved;
}

// A low-pass filter that comes all the way to zero, so that a hand at rest feels no drag.
template <uint8_t SHIFT>
inline int16_t smoothed(int16_t speed, int16_t moved) {
  const int16_t lost = (speed > 0 ? speed + (1 << SHIFT) - 1 : speed) >> SHIFT;
  return speed - lost + moved * (256 >> SHIFT);
}

inline void sample() {
  for (uint8_t index = 0; index < 2; index++) {
    Joint &joint = joints[index];
    int16_t moved;
    if (has_encoders) {
      ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
        moved = encoder_counts[index];
        encoder_counts[index] = 0;
      }
    } else {
      moved = unwrap(trackers[index], convert(ANALOG_PINS[index]));
    }
    joint.counts = uint16_t(joint.counts) + moved;
    moved = within(moved, FASTEST_COUNTS);
    joint.quick_speed = smoothed<1>(joint.quick_speed, moved);
    joint.quiet_speed = smoothed<3>(joint.quiet_speed, moved);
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

// `before` and `now` hold an encoder's two pins in their lowest bits.
inline __attribute__((always_inline)) void count_edge(uint8_t joint, uint8_t before, uint8_t now) {
  static int8_t directions[2];
  const uint8_t changed = (before ^ now) & 3;
  if (changed == 3) {  // an edge was missed, and so it is turning too fast to have reversed
    encoder_counts[joint] += 2 * directions[joint];
  } else if (changed) {
    directions[joint] = (before >> 1 ^ now) & 1 ? 1 : -1;
    encoder_counts[joint] += directions[joint];
  }
}

}  // namespace sensors

ISR(PCINT0_vect) {
  const uint8_t before = sensors::encoder_pins, now = sensors::encoder_pins = PINB;
  sensors::count_edge(0, before >> 1, now >> 1);
  sensors::count_edge(1, before >> 3, now >> 3);
}
