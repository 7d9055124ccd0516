// Haptic Arcade, for the Hapkit board or any ATmega328P at 16 MHz. Choose "Arduino Uno" and upload.
// The host says which rig this is. docs/firmware.md has the wiring and the frames.

// The tick has 8,000 cycles, and the default, which favours size, spends them on loops of shifts.
#pragma GCC optimize("O3")

#include <avr/sleep.h>
#include <avr/wdt.h>
#include <util/atomic.h>

#include "imu.h"
#include "link.h"
#include "motors.h"
#include "protocol.h"
#include "render.h"
#include "sensors.h"
#include "vibration.h"

// With this much silence every output stops, which leaves a margin on the promised 50 ms.
constexpr uint8_t LONGEST_SILENCE_TICKS = 40 * TICKS_PER_MS;
constexpr uint8_t LEVELS_EVERY_MS = 10, HEAT_EVERY_MS = 16, STATUS_EVERY_MS = 64;

static volatile Rig rig = NO_RIG;
// A new command is checked in the spare frame while the tick goes on using the other.
static Frame frames[2];
static Frame *spare = &frames[0];
static const Command *volatile command = &frames[1].command;
static volatile uint8_t element_count;
static volatile uint8_t silent_ticks = LONGEST_SILENCE_TICKS;
static volatile uint16_t ticks, late_ticks;
static uint8_t delay_ticks;
// The tick leaves one each millisecond, for the main loop to send.
static Reading reading;
static volatile bool reading_is_due;

static void drive_handles(const Command &orders, int16_t rendered[2]) {
  int16_t limits[2], torques[2];
  for (uint8_t motor = 0; motor < 2; motor++) limits[motor] = motors::limit(motor, orders.limit[motor]);
  render(orders, element_count, sensors::joints, limits, torques);
  for (uint8_t motor = 0; motor < 2; motor++) {
    const int16_t push = within(orders.push[motor], limits[motor]);
    const int16_t torque = within(torques[motor] + push, limits[motor]);
    motors::set_torque(motor, torque);
    rendered[motor] += torque - push;
  }
}

static void stop_outputs() {
  motors::stop();
  vibration::stop();
}

static void tick() {
  static int16_t rendered[2];
  const bool has_handles = rig == HAPKITS || rig == PANTOGRAPH;
  if (has_handles) sensors::sample();
  if (silent_ticks < LONGEST_SILENCE_TICKS) {
    silent_ticks++;
    if (has_handles) drive_handles(*command, rendered);
    if (rig == HAPKITS) vibration::drive_pins(command->vibration);
    // A board with no IMU is some other rig, whose handles these outputs would throw about.
    if (rig == TILT_BOARD && !imu::is_present()) stop_outputs();
    else if (rig == TILT_BOARD) vibration::drive_tilt_board(command->vibration, command->taps);
  } else {
    stop_outputs();
  }

  if (ticks % TICKS_PER_MS == 0) {
    reading.stamp.tick = ticks;
    for (uint8_t joint = 0; joint < 2; joint++) {
      reading.counts[joint] = sensors::joints[joint].counts;
      reading.rendered[joint] = rendered[joint] / TICKS_PER_MS;
      rendered[joint] = 0;
    }
    reading_is_due = true;
  }
}

// Bytes and encoder edges may interrupt a tick, since they cannot wait for it.
ISR(TIMER1_COMPA_vect) {
  static bool is_ticking;
  ticks++;
  if (is_ticking) {
    late_ticks++;
    return;
  }
  is_ticking = true;
  sei();
  tick();
  wdt_reset();  // if only the main loop is stuck, the tick takes that for silence
  cli();
  is_ticking = false;
}

static void become(const Setup &wanted) {
  rig = NO_RIG;
  silent_ticks = LONGEST_SILENCE_TICKS;
  stop_outputs();
  motors::begin(wanted.options);
  vibration::begin(wanted.options);
  sensors::begin(wanted);
  imu::begin(wanted.rig == TILT_BOARD);
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) rig = wanted.rig;  // only once all of that is stored
}

static void obey(uint8_t size) {
  if (spare->kind == SETUP && size == sizeof(Setup) && spare->setup.rig <= RUMBLE_TAP) {
    become(spare->setup);
  } else if (spare->kind == COMMAND && size >= offsetof(Command, elements)) {
    const uint8_t count = uint8_t(size - offsetof(Command, elements)) / uint8_t(sizeof(Element));
    uint16_t age_ticks;
    ATOMIC_BLOCK(ATOMIC_FORCEON) {
      command = &spare->command;
      element_count = count;
      silent_ticks = 0;
      age_ticks = ticks - spare->command.heard_tick;
    }
    delay_ticks = min(age_ticks + 1UL, 255);
    spare = &frames[spare == &frames[0]];
  }
}

static void report() {
  static uint8_t milliseconds, since_levels_ms;
  Reading latest;
  ATOMIC_BLOCK(ATOMIC_FORCEON) {
    latest = reading;
    reading_is_due = false;
  }
  latest.kind = READING;
  latest.stamp.delay_ticks = delay_ticks;
  latest.stamp.flags = silent_ticks < LONGEST_SILENCE_TICKS ? HEARS_HOST : 0;
  if (rig == PANTOGRAPH && sensors::is_gripped()) latest.stamp.flags |= GRIPPED;

  if (rig == HAPKITS || rig == PANTOGRAPH) link::send(&latest, sizeof latest);
  if (rig == TILT_BOARD) {
    Motion motion = {MOTION, latest.stamp, {}};
    if (imu::take(motion.channels)) link::send(&motion, sizeof motion);
  }
  if (rig == RUMBLE_TAP && ++since_levels_ms >= LEVELS_EVERY_MS) {
    since_levels_ms = 0;
    Levels levels = {LEVELS, latest.stamp, {}};
    for (uint8_t pin = 0; pin < 6; pin++) levels.channels[pin] = sensors::convert(pin);
    link::send(&levels, sizeof levels);
  }
  if (++milliseconds % HEAT_EVERY_MS == 0) motors::note_heat();
  if (milliseconds % STATUS_EVERY_MS == 0) {
    Status status = {STATUS, VERSION, rig, imu::is_present(), motors::is_hot(), 0, {}};
    ATOMIC_BLOCK(ATOMIC_FORCEON) {
      status.late_ticks = late_ticks;
      for (uint8_t joint = 0; joint < 2; joint++) status.spans[joint] = sensors::span(joint);
    }
    link::send(&status, sizeof status);
  }
}

void setup() {
  MCUSR = 0;
  wdt_enable(WDTO_15MS);  // if the tick hangs, the reset lets go of every pin
  become(Setup{SETUP, NO_RIG, 0, {}});
  link::begin();
  TCCR1A = 0;
  TCCR1B = _BV(WGM12) | _BV(CS10);
  OCR1A = F_CPU / TICK_HZ - 1;
  TCNT1 = 0;
  TIMSK1 = _BV(OCIE1A);
  set_sleep_mode(SLEEP_MODE_IDLE);
  sleep_enable();
}

void loop() {
  if (const uint8_t size = link::receive(spare->bytes, sizeof(Frame))) obey(size);
  if (reading_is_due) report();
  cli();
  if (reading_is_due || link::has_bytes()) {
    sei();
  } else {
    sei();  // takes effect after the next instruction, so no wake-up is lost
    sleep_cpu();
  }
}
