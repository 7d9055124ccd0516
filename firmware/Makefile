# For Debian's arduino-mk: `make`, or `make upload MONITOR_PORT=/dev/ttyUSB0`.
BOARD_TAG = uno
TARGET = firmware
# Debian's compiler lacks a constant that the Arduino core uses.
CPPFLAGS += -DDECIMAL_DIG=__DECIMAL_DIG__
include /usr/share/arduino/Arduino.mk
