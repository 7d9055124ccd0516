// Frames over the serial port: a CRC-16 on the end, then SLIP, so that any END byte resynchronises.
#pragma once

#include <util/crc16.h>

#include "protocol.h"

namespace link {

constexpr uint8_t END = 0xC0, ESCAPE = 0xDB, ESCAPED_END = 0xDC, ESCAPED_ESCAPE = 0xDD;
constexpr uint16_t CRC_START = 0xFFFF;

// Its indexes wrap by themselves. An overrun spoils a frame, and the checksum catches that.
struct Ring {
  volatile uint8_t head, tail;
  volatile uint8_t bytes[256];
};
static Ring incoming, outgoing;

inline void begin() {
  UCSR0A = _BV(U2X0);
  UCSR0C = _BV(UCSZ01) | _BV(UCSZ00);
  UBRR0 = F_CPU / 8 / BAUD - 1;
  UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);
}

inline bool has_bytes() { return incoming.head != incoming.tail; }

// Gather bytes into `frame`. Once it is whole and sound, give its size without the checksum.
inline uint8_t receive(uint8_t *frame, uint8_t room) {
  struct Progress {
    uint8_t size;
    bool is_escaped;
    uint16_t crc;
  };
  static Progress kept = {0, false, CRC_START};
  Progress now = kept;  // in registers
  uint8_t tail = incoming.tail, sound_size = 0;
  for (const uint8_t head = incoming.head; tail != head;) {
    uint8_t byte = incoming.bytes[tail++];
    if (byte == END) {
      if (now.size > 2 && now.size <= room && now.crc == 0) sound_size = now.size - 2;
      now = {0, false, CRC_START};
      if (sound_size) break;
    } else if (byte == ESCAPE) {
      now.is_escaped = true;
    } else if (now.size < room) {
      if (now.is_escaped) byte = byte == ESCAPED_END ? END : ESCAPE;
      now.is_escaped = false;
      frame[now.size++] = byte;
      now.crc = _crc_xmodem_update(now.crc, byte);
    } else {
      now.size = room + 1;
    }
  }
  incoming.tail = tail;
  kept = now;
  return sound_size;
}

// Give the next free place.
inline __attribute__((always_inline)) uint8_t put_escaped(uint8_t head, uint8_t byte) {
  if (byte == END || byte == ESCAPE) {
    outgoing.bytes[head++] = ESCAPE;
    byte = byte == END ? ESCAPED_END : ESCAPED_ESCAPE;
  }
  outgoing.bytes[head] = byte;
  return head + 1;
}

inline void send(const void *frame, uint8_t size) {
  uint16_t crc = CRC_START;
  uint8_t head = outgoing.head;
  for (const uint8_t *byte = static_cast<const uint8_t *>(frame); size--; byte++) {
    crc = _crc_xmodem_update(crc, *byte);
    head = put_escaped(head, *byte);
  }
  head = put_escaped(put_escaped(head, crc >> 8), crc);
  outgoing.bytes[head] = END;
  outgoing.head = head + 1;
  UCSR0B |= _BV(UDRIE0);
}

}  // namespace link

ISR(USART_RX_vect) {
  const uint8_t head = link::incoming.head;
  link::incoming.bytes[head] = UDR0;
  link::incoming.head = head + 1;
}

ISR(USART_UDRE_vect) {
  const uint8_t tail = link::outgoing.tail;
  if (tail == link::outgoing.head) {
    UCSR0B &= ~_BV(UDRIE0);
  } else {
    UDR0 = link::outgoing.bytes[tail];
    link::outgoing.tail = tail + 1;
  }
}
