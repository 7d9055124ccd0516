// What a stand-in library shares with the test, through the file that STAND_IN_DESK names.
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  double position_m[3], rotation[3][3], buttons;  // along the vendor's axes
  double is_absent, needs_calibration, error;     // the test sets these
  double force_n[3], is_open, is_enabled, frames;
  char wrong[128];  // the first wrong use
} Desk;

static volatile Desk *desk;

static void find_desk(void) {
  int file = open(getenv("STAND_IN_DESK"), O_RDWR);
  desk = mmap(0, sizeof(Desk), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
}

static int require(int is_right, const char *wrong) {
  if (!is_right && !desk->wrong[0]) snprintf((char *)desk->wrong, sizeof desk->wrong, "%s", wrong);
  return is_right;
}
