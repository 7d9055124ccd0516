// The Force Dimension SDK's C interface, for one omega.6.
#include <stdbool.h>

#include "desk.h"

#define DEVICE 3

static const char *last_error = "no error";
const char *dhdErrorGetLastStr(void) { return last_error; }

static int outcome(char id) {
  require(desk->is_open && id == DEVICE, "a device that is not open was used");
  if (!desk->error) return 0;
  desk->force_n[0] = desk->force_n[1] = desk->force_n[2] = 0;  // its cable is out
  last_error = "communication error";
  return -1;
}

int dhdOpen(void) {
  find_desk();
  if (desk->is_absent) return last_error = "no device found", -1;
  desk->is_open = 1;
  return DEVICE;
}

int dhdClose(char id) {
  require(!desk->force_n[0] && !desk->force_n[1] && !desk->force_n[2], "it was closed with a force on");
  int result = outcome(id);
  desk->is_open = 0;
  return result;
}

int dhdGetSystemType(char id) { return outcome(id) ? -1 : 34; }
bool dhdHasWrist(char id) { return !outcome(id); }
unsigned dhdGetButtonMask(char id) { return outcome(id) ? 0 : desk->buttons; }

int dhdGetStatus(int status[17], char id) {
  memset(status, 0, 17 * sizeof(int));
  status[3] = desk->needs_calibration;
  return outcome(id);
}

int dhdEnableForce(unsigned char is_wanted, char id) {
  require(!is_wanted || !desk->needs_calibration, "it was enabled before it was calibrated");
  desk->is_enabled = is_wanted;
  return outcome(id);
}

int dhdGetPosition(double *x, double *y, double *z, char id) {
  *x = desk->position_m[0], *y = desk->position_m[1], *z = desk->position_m[2];
  return outcome(id) ? -1 : (int)desk->frames++ % 2;  // 1 says that the reading is a cached one
}

int dhdGetOrientationFrame(double rows[3][3], char id) {
  memcpy(rows, (void *)desk->rotation, sizeof desk->rotation);
  return outcome(id);
}

int dhdSetForce(double x, double y, double z, char id) {
  double size_n = sqrt(x * x + y * y + z * z);
  require(size_n <= 12, "the force was too large, or not a number");
  require(!size_n || desk->is_enabled, "it was driven before force was enabled");
  desk->force_n[0] = x, desk->force_n[1] = y, desk->force_n[2] = z;
  return outcome(id) ? -1 : size_n > 7 ? 2 : 0;  // 2 says that a motor is at its limit
}
