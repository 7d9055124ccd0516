// An ATmega328P in simavr, with the parts that the rigs wire to its pins. chip.py drives it.
#include <math.h>
#include <simavr/avr_adc.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_twi.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_hex.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define CLOCK_HZ 16e6
#define PWM_CYCLES 256
#define QUEUE_BYTES 65536
#define SUPPLY_MV 5115  // 5 mV a count

enum { DDRB = 0x24, PORTB = 0x25, DDRD = 0x2A, PORTD = 0x2B, TCCR0A = 0x44, OCR0A = 0x47, OCR0B = 0x48 };

// What Python sets before a run, then what it reads after. Outputs are means over the run.
typedef struct {
  double counts[2], counts_per_s[2];  // of each joint's sensor, at the middle of the run
  double wrap_counts, flyback_s, noise_counts;
  double levels[6];  // on the analog pins, where wrap_counts is 0
  double has_encoders, grip, imu_address;
  double stuck_bits;  // the IMU holds SDA low for this many more clocks
  double imu[6];  // in g and degrees per second
  double torques[2], duties[2], highs[3], lows[3];  // the last two are of D2, D3 and D4
  double sleep_share;
} Pins;

typedef struct {
  uint8_t bytes[QUEUE_BYTES];
  uint16_t head, tail;
} Queue;

typedef struct {
  Pins pins;
  avr_t *avr;
  avr_cycle_count_t middle, end, sampled;
  Queue to_chip, from_chip;
  int is_full;
  int encoder_levels;
  unsigned seed;
  uint8_t registers[128], pointer;
  int is_selected, has_pointer;
  avr_irq_t *uart, *adc, *twi, *port_b, *port_c, *port_d;
} Chip;

static double counts_now(Chip *chip, int joint) {
  double since_s = (double)(int64_t)(chip->avr->cycle - chip->middle) / CLOCK_HZ;
  return chip->pins.counts[joint] + chip->pins.counts_per_s[joint] * since_s;
}

// A sawtooth, which takes flyback_s to get from one end to the other.
static double sensor_level(Chip *chip, int joint) {
  Pins *pins = &chip->pins;
  double wrap = pins->wrap_counts, speed = pins->counts_per_s[joint];
  double level = counts_now(chip, joint) + 0.5;
  level -= wrap * floor(level / wrap);
  double since_wrap_s = (speed > 0 ? level : wrap - level) / fabs(speed);
  if (since_wrap_s < pins->flyback_s) level += copysign(wrap - 2 * fmin(level, wrap - level), speed) * (1 - since_wrap_s / pins->flyback_s);
  return 50 + level + pins->noise_counts * (2.0 * rand_r(&chip->seed) / RAND_MAX - 1);
}

static void on_conversion(avr_irq_t *irq, uint32_t value, void *context) {
  Chip *chip = context;
  union { avr_adc_mux_t mux; uint32_t value; } started = {.mux = {0}};
  started.value = value;
  int pin = started.mux.src;
  double level = chip->pins.levels[pin];
  if (chip->pins.wrap_counts && (pin == 2 || pin == 5)) level = sensor_level(chip, pin == 5);
  avr_raise_irq(chip->adc + pin, 5 * (int)level);
}

static void on_byte(avr_irq_t *irq, uint32_t value, void *context) {
  Queue *queue = &((Chip *)context)->from_chip;
  queue->bytes[queue->head++] = value;
}
static void on_room(avr_irq_t *irq, uint32_t value, void *context) { ((Chip *)context)->is_full = 0; }
static void on_full(avr_irq_t *irq, uint32_t value, void *context) { ((Chip *)context)->is_full = value; }

// The MPU-6050 latches a reading at the scales that it has been set to. Asleep, it gives zeros.
static void latch_imu(Chip *chip) {
  for (int channel = 0; channel < 6; channel++) {
    int range = chip->registers[channel < 3 ? 0x1C : 0x1B] >> 3 & 3;
    double counts = chip->pins.imu[channel] * (channel < 3 ? 16384 : 131) / (1 << range);
    int16_t value = chip->registers[0x6B] & 0x40 ? 0 : lround(fmax(fmin(counts, 32767), -32768));
    uint8_t *at = chip->registers + 0x3B + 2 * channel + (channel < 3 ? 0 : 2);
    at[0] = value >> 8, at[1] = value;
  }
}

static void on_bus(avr_irq_t *irq, uint32_t value, void *context) {
  Chip *chip = context;
  avr_twi_msg_irq_t message = {.u.v = value};
  uint8_t what = message.u.twi.msg, address = message.u.twi.addr;
  if (what & TWI_COND_START) {
    chip->is_selected = address >> 1 == chip->pins.imu_address && !chip->pins.stuck_bits, chip->has_pointer = 0;
    latch_imu(chip);
  }
  if (!chip->is_selected) return;
  if (what & (TWI_COND_START | TWI_COND_WRITE)) avr_raise_irq(chip->twi, avr_twi_irq_msg(TWI_COND_ACK, address, 1));
  if (what & TWI_COND_WRITE && chip->has_pointer++) chip->registers[chip->pointer++ & 127] = message.u.twi.data;
  else if (what & TWI_COND_WRITE) chip->pointer = message.u.twi.data;
  if (what & TWI_COND_READ) avr_raise_irq(chip->twi, avr_twi_irq_msg(TWI_COND_READ, address, chip->registers[chip->pointer++ & 127]));
}

static void on_port_c_direction(avr_irq_t *irq, uint32_t value, void *context) {
  Chip *chip = context;
  if (value & 1 << 5 && chip->pins.stuck_bits) chip->pins.stuck_bits--;
}

static void hold_sda(Chip *chip) {
  avr_ioport_external_t driven = {.name = 'C', .mask = 1 << 4, .value = !chip->pins.stuck_bits << 4};
  avr_ioctl(chip->avr, AVR_IOCTL_IOPORT_SET_EXTERNAL('C'), &driven);
  avr_raise_irq(chip->port_c + 4, !chip->pins.stuck_bits);
}

// Edges that come too fast for the sketch are lost, as they would be.
static void turn_encoders(Chip *chip) {
  int levels = 0;
  for (int joint = 0; joint < 2; joint++) {
    long counts = lround(counts_now(chip, joint));
    levels |= ((counts ^ counts >> 1) & 1 | counts & 2) << (1 + 2 * joint);
  }
  if (levels == chip->encoder_levels) return;
  chip->encoder_levels = levels;
  // Or simavr would let the pull-ups win.
  avr_ioport_external_t driven = {.name = 'B', .mask = 0x1E, .value = levels};
  avr_ioctl(chip->avr, AVR_IOCTL_IOPORT_SET_EXTERNAL('B'), &driven);
  for (int pin = 1; pin <= 4; pin++) avr_raise_irq(chip->port_b + pin, levels >> pin & 1);
}

static void add_outputs(Chip *chip, double weight) {
  uint8_t *data = chip->avr->data;
  for (int motor = 0; motor < 2; motor++) {
    int is_on = data[TCCR0A] >> (motor ? 7 : 5) & data[DDRD] >> (motor ? 6 : 5) & 1;
    double duty = is_on * (data[motor ? OCR0A : OCR0B] + 1) / 256.0;
    int is_forward = motor ? data[PORTD] >> 7 : data[PORTB] & 1;
    chip->pins.duties[motor] += weight * duty;
    chip->pins.torques[motor] += weight * (is_forward ? duty : -duty) * duty;
  }
  for (int pin = 0; pin < 3; pin++) {
    chip->pins.highs[pin] += weight * ((data[DDRD] & data[PORTD]) >> (pin + 2) & 1);
    chip->pins.lows[pin] += weight * ((data[DDRD] & ~data[PORTD]) >> (pin + 2) & 1);
  }
  chip->pins.sleep_share += weight * (chip->avr->state == cpu_Sleeping);
}

static void no_sleep(avr_t *avr, avr_cycle_count_t cycles) {}
static void no_log(avr_t *avr, const int level, const char *format, va_list arguments) {}

void chip_power_imu(Chip *chip) {
  memset(chip->registers, 0, sizeof chip->registers);
  chip->registers[0x6B] = 0x40;
}

Chip *chip_new(const char *hex_path) {
  Chip *chip = calloc(1, sizeof(Chip));
  avr_global_logger_set(no_log);
  avr_t *avr = chip->avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  uint32_t size, base, uart_flags = 0;
  uint8_t *code = read_ihex_file(hex_path, &size, &base);
  avr_loadcode(avr, code, size, base);
  free(code);
  avr->frequency = CLOCK_HZ, avr->vcc = avr->avcc = SUPPLY_MV, avr->sleep = no_sleep;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &uart_flags);
  chip->uart = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), 0);
  chip->adc = avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, 0);
  chip->twi = avr_io_getirq(avr, AVR_IOCTL_TWI_GETIRQ(0), 0);
  chip->port_b = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('B'), 0);
  chip->port_c = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('C'), 0);
  avr_irq_register_notify(chip->port_c + IOPORT_IRQ_DIRECTION_ALL, on_port_c_direction, chip);
  chip->port_d = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('D'), 0);
  avr_irq_register_notify(chip->uart + UART_IRQ_OUTPUT, on_byte, chip);
  avr_irq_register_notify(chip->uart + UART_IRQ_OUT_XON, on_room, chip);
  avr_irq_register_notify(chip->uart + UART_IRQ_OUT_XOFF, on_full, chip);
  avr_irq_register_notify(chip->adc + ADC_IRQ_OUT_TRIGGER, on_conversion, chip);
  avr_irq_register_notify(chip->twi + TWI_IRQ_OUTPUT, on_bus, chip);
  chip->encoder_levels = -1;
  chip_power_imu(chip);
  return chip;
}

void chip_reset(Chip *chip) {
  avr_reset(chip->avr);
  chip->is_full = 0;
  chip->end = chip->sampled = chip->avr->cycle;
}

void chip_send(Chip *chip, const uint8_t *bytes, int size) {
  while (size--) chip->to_chip.bytes[chip->to_chip.head++] = *bytes++;
}

// Run on, and give the bytes that it sent.
int chip_run(Chip *chip, int cycles, uint8_t *sent) {
  avr_t *avr = chip->avr;
  Pins *pins = &chip->pins;
  memset(pins->torques, 0, sizeof(Pins) - offsetof(Pins, torques));
  if (pins->grip >= 0) avr_raise_irq(chip->port_d + 2, pins->grip);
  if (pins->imu_address) hold_sda(chip);
  chip->middle = chip->end + cycles / 2;
  chip->end += cycles;
  while (chip->sampled < chip->end) {
    avr_cycle_count_t until = chip->sampled + PWM_CYCLES / 2;
    until = until < chip->end ? until : chip->end;
    while (chip->to_chip.tail != chip->to_chip.head && !chip->is_full) {
      avr_raise_irq(chip->uart + UART_IRQ_INPUT, chip->to_chip.bytes[chip->to_chip.tail++]);
    }
    if (pins->has_encoders) turn_encoders(chip);
    while (avr->cycle < until && avr_run(avr) < cpu_Done) continue;
    add_outputs(chip, (double)(until - chip->sampled) / cycles);
    chip->sampled = until;
  }
  int size = 0;
  while (chip->from_chip.tail != chip->from_chip.head) sent[size++] = chip->from_chip.bytes[chip->from_chip.tail++];
  return size;
}
