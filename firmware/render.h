// The local model: walls, springs and drag, in the joints' own space. The host does the kinematics.
#pragma once

#include "protocol.h"
#include "sensors.h"

inline int32_t dot(const int16_t a[2], int16_t first, int16_t second) {
  return int32_t(a[0]) * first + int32_t(a[1]) * second;
}

// Every shift is by whole bytes where it can be, since this processor shifts one bit at a time.
inline void render(const Command &command, uint8_t element_count, const Joint joints[2],
                   const int16_t limits[2], int16_t torques[2]) {
  const int16_t first = uint16_t(joints[0].counts) - command.origin[0];
  const int16_t second = uint16_t(joints[1].counts) - command.origin[1];
  int32_t sums[2] = {2048, 2048};
  for (uint8_t index = 0; index < element_count; index++) {
    const Element &element = command.elements[index];
    const bool is_wall = index < command.wall_count;
    const int16_t depth = within(element.depth - (dot(element.direction, first, second) >> 8), 32767);
    if (is_wall && depth <= 0) continue;

    const int32_t leaving = is_wall ? dot(element.direction, joints[0].quick_speed, joints[1].quick_speed)
                                    : dot(element.direction, joints[0].quiet_speed, joints[1].quiet_speed);
    const int16_t speed = (leaving * 4 + 0x8000) >> 16;  // in 64ths of a count per tick
    const int32_t force = (int32_t(element.stiffness) * depth - int32_t(element.damping) * speed + 128) >> 8;
    if (is_wall && force <= 0) continue;

    // Limiting it at the motor that has more to do keeps its direction.
    const int16_t limited = within(force, limits[abs(element.direction[1]) > abs(element.direction[0])]);
    sums[0] += int32_t(element.direction[0]) * limited;
    sums[1] += int32_t(element.direction[1]) * limited;
  }
  for (uint8_t motor = 0; motor < 2; motor++) torques[motor] = sums[motor] * 16 >> 16;
}
