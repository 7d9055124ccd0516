// OpenHaptics' C interface, for one Touch.
#include <pthread.h>

#include "desk.h"

// Neither is 0 or fits in an int's positive half, so that a handle which is cut short is caught.
#define DEVICE 0x80000007u
#define SCHEDULE 0x700000009ul
#define MAX_FORCE_N 3.3

typedef struct { unsigned code; int detail; unsigned handle; } Error;

static unsigned (*callback)(void *);
static void *callback_data;
static pthread_t scheduler;
static volatile int is_running;
static __thread int is_in_frame;
static double force_n[3];
static unsigned errors[64], error_count;

static void add_error(unsigned code) { if (error_count < 64) errors[error_count++] = code; }
Error hdGetError(void) { return (Error){error_count ? errors[--error_count] : 0, 0, DEVICE}; }

unsigned hdInitDevice(const char *name) {
  find_desk();
  require(!is_running, "a device was opened with the scheduler running");
  if (desk->is_absent || (name && strcmp(name, "Left Touch"))) return add_error(0x303), 0xFFFFFFFF;
  desk->is_open = 1;
  return DEVICE;
}

void hdDisableDevice(unsigned device) {
  require(device == DEVICE && !is_running && !callback, "a device was closed out of order");
  require(!desk->force_n[0] && !desk->force_n[1] && !desk->force_n[2], "it was closed with a force on");
  desk->is_open = desk->is_enabled = 0;
}

void hdEnable(unsigned ability) {
  require(desk->is_open && ability >= 0x4000 && ability <= 0x4002, "hdEnable was misused");
  if (ability == 0x4000) desk->is_enabled = 1;
}

void hdBeginFrame(unsigned device) {
  require(device == DEVICE && !is_in_frame, "hdBeginFrame was misused");
  require(!is_running || pthread_equal(pthread_self(), scheduler), "a frame was begun off the scheduler");
  is_in_frame = 1;
}

void hdEndFrame(unsigned device) {
  require(device == DEVICE && is_in_frame, "hdEndFrame was misused");
  is_in_frame = 0;
  if (desk->error) add_error(desk->error), desk->is_enabled = desk->error = 0;
  for (int axis = 0; axis < 3; axis++) desk->force_n[axis] = desk->is_enabled * force_n[axis];
  desk->frames++;
}

void hdGetDoublev(unsigned name, double *values) {
  require(is_in_frame, "it was read outside a frame");
  if (name == 0x2602) *values = 0.5;  // N/mm
  else if (name == 0x2603) *values = MAX_FORCE_N;
  else if (name == 0x2050) for (int axis = 0; axis < 3; axis++) values[axis] = 1000 * desk->position_m[axis];
  else if (require(name == 0x2052, "hdGetDoublev was given an unknown name")) {
    for (int row = 0; row < 3; row++) {
      for (int column = 0; column < 3; column++) values[4 * column + row] = desk->rotation[row][column];
      values[12 + row] = 1000 * desk->position_m[row], values[4 * row + 3] = 0;
    }
    values[15] = 1;
  }
}

void hdGetIntegerv(unsigned name, int *value) {
  require(is_in_frame && (name == 0x2000 || name == 0x2555), "hdGetIntegerv was misused");
  *value = name == 0x2000 ? desk->buttons : 4;  // it calibrates in its inkwell
}

void hdSetDoublev(unsigned name, const double *values) {
  double size_n = sqrt(values[0] * values[0] + values[1] * values[1] + values[2] * values[2]);
  require(is_in_frame && name == 0x2700, "hdSetDoublev was misused");
  require(size_n <= MAX_FORCE_N * 1.000001, "the force was too large, or not a number");
  require(!size_n || !desk->needs_calibration, "it was driven before it was calibrated");
  memcpy(force_n, values, sizeof force_n);
}

// The test sets 2 for a stylus that is out of its inkwell, and 1 once it is in.
unsigned hdCheckCalibration(void) { return 0x5000 + desk->needs_calibration; }

void hdUpdateCalibration(unsigned style) {
  if (require(style == 4 && desk->needs_calibration == 1, "it was calibrated out of turn")) desk->needs_calibration = 0;
}

unsigned long hdScheduleAsynchronous(unsigned (*function)(void *), void *data, unsigned short priority) {
  callback = function, callback_data = data;
  return SCHEDULE;
}

void hdUnschedule(unsigned long schedule) {
  require(schedule == SCHEDULE, "hdUnschedule was given a wrong handle");
  callback = 0;
}

static void *run(void *unused) {
  for (usleep(1000); is_running && callback && callback(callback_data); usleep(900)) continue;
  return 0;
}

void hdStartScheduler(void) {
  if (require(desk->is_open && !is_running, "the scheduler was started out of order")) {
    is_running = 1;
    pthread_create(&scheduler, 0, run, 0);
  }
}

void hdStopScheduler(void) {
  if (!require(is_running, "the scheduler was stopped twice")) return;
  is_running = 0;
  pthread_join(scheduler, 0);
}
