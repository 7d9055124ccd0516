// The local model: walls, springs and drag, in the joints' own space. The host does the kinematics.
#pragma once

#include "protocol.h"
#include "sensors.h"

// A Hapkit's elements leave one joint out, and a multiplication is dear.
inline __attribute__((always_inline)) int32_t dot(const int16_t direction[2], int16_t first, int16_t second) {
  int32_t sum = 0;
  if (direction[0]) sum = int32_t(direction[0]) * first;
  if (direction[1]) sum += int32_t(direction[1]) * second;
  return sum;
}

// Where the joint will be in a tick's time, which makes up for the age of the force that follows.
// It is in 16ths of a count. The origin is always near, and the limit keeps products in range.
inline int16_t offset(const Joint &joint, int16_t origin) {
  const int16_t counts = within<int16_t>(uint16_t(joint.counts) - origin, 850);
  return counts * 16 + ((joint.quick_speed - joint.lag + 8) >> 4);
}

// Products are scaled by whole bytes where they can be: this processor shifts a bit at a time.
inline void render(const Command &command, uint8_t element_count, const Joint joints[2],
                   const int16_t limits[2], int16_t torques[2]) {
  const int16_t first = offset(joints[0], command.origin[0]);
  const int16_t second = offset(joints[1], command.origin[1]);
  int32_t sums[2] = {2048, 2048};
  for (uint8_t index = 0; index < element_count; index++) {
    const Element &element = command.elements[index];
    const bool is_wall = index < command.wall_count;
    const int16_t depth = within(element.depth - (dot(element.direction, first, second) * 16 >> 16), 32767);
    if (is_wall && depth <= 0) continue;

    const int32_t leaving = is_wall ? dot(element.direction, joints[0].quick_speed, joints[1].quick_speed)
                                    : dot(element.direction, joints[0].quiet_speed, joints[1].quiet_speed);
    const int16_t speed = (leaving * 4 + 0x8000) >> 16;  // in 64ths of a count per tick
    const int32_t force = (int32_t(element.stiffness) * depth - int32_t(element.damping) * speed + 128) >> 8;
    if (is_wall && force <= 0) continue;

    // Limiting it at the motor that has more to do keeps its direction.
    const int16_t limited = within(force, limits[abs(element.direction[1]) > abs(element.direction[0])]);
    if (element.direction[0]) sums[0] += int32_t(element.direction[0]) * limited;
    if (element.direction[1]) sums[1] += int32_t(element.direction[1]) * limited;
  }
  for (uint8_t motor = 0; motor < 2; motor++) torques[motor] = sums[motor] * 16 >> 16;
}
