// The frames, little-endian and unpadded. devices/board/protocol.py is the host's side.
#pragma once

#include <Arduino.h>
#include <stddef.h>

constexpr uint8_t VERSION = 1;
constexpr uint32_t BAUD = 1000000;  // exact at 16 MHz
constexpr uint16_t TICK_HZ = 2000;
constexpr uint8_t TICKS_PER_MS = TICK_HZ / 1000;
// Torques are shares of this. A positive one raises its joint's counts.
constexpr int16_t FULL_TORQUE = 4096;
constexpr uint8_t MAX_ELEMENTS = 6;

enum Kind : uint8_t { SETUP = 1, COMMAND, STATUS, READING, MOTION, LEVELS };
enum Rig : uint8_t { NO_RIG, HAPKITS, PANTOGRAPH, TILT_BOARD, RUMBLE_TAP };
enum Option : uint8_t { REVERSE_FIRST = 1, REVERSE_SECOND = 2, ENCODERS = 4, STRIKES_LOW = 8 };
enum Flag : uint8_t { HEARS_HOST = 1, GRIPPED = 2 };

struct Setup {
  Kind kind;
  Rig rig;
  uint8_t options;
  int16_t wrap_counts[2];  // of each magnetoresistive sensor
};

// A spring and damper along one direction of the joints' space.
struct Element {
  int16_t direction[2];  // 4096 is 1
  int16_t depth;         // at the origin, in 16ths of a count
  int16_t stiffness;     // 16ths of a torque unit for each count
  int16_t damping;       // quarters of a torque unit for each count per tick
};

struct Command {
  Kind kind;
  uint16_t heard_tick;  // of the reading that this answers
  int16_t origin[2];
  int16_t push[2];
  uint8_t limit[2];  // 255 is full torque
  uint8_t vibration[2];
  uint8_t taps;        // the solenoid strikes when this changes
  uint8_t wall_count;  // the first elements are walls, which never pull
  Element elements[MAX_ELEMENTS];  // as many as the frame's length holds
};

union Frame {
  Kind kind;
  Setup setup;
  Command command;
  uint8_t bytes[sizeof(Command) + 2];  // with the checksum
};

// Sent from reset on, so that the host can know the board without writing to it.
struct Status {
  Kind kind;
  uint8_t version;
  Rig rig;
  bool has_imu;
  bool is_hot;
  uint16_t late_ticks;
  int16_t spans[2];  // of the raw readings since the setup
};

struct Stamp {
  uint16_t tick;
  uint8_t delay_ticks;  // from a reading to the first tick that used its answer
  uint8_t flags;
};

struct Reading {
  Kind kind;
  Stamp stamp;
  int16_t counts[2];    // they wrap round, as the tick does
  int16_t rendered[2];  // the elements' mean torque since the last reading
};

struct Motion {
  Kind kind;
  Stamp stamp;
  int16_t channels[6];  // acceleration x, y, z, then turn x, y, z
};

struct Levels {
  Kind kind;
  Stamp stamp;
  int16_t channels[6];  // A0 to A5
};

template <typename Number>
inline int16_t within(Number value, int16_t limit) {
  return value > limit ? limit : value < -limit ? -limit : value;
}
