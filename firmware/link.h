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
  static uint8_t size;
  static bool is_escaped, is_too_long;
  static uint16_t crc = CRC_START;
  for (const uint8_t head = incoming.head; incoming.tail != head;) {
    uint8_t byte = incoming.bytes[incoming.tail++];
    if (byte == END) {
      const uint8_t sound_size = size > 2 && crc == 0 && !is_too_long ? size - 2 : 0;
      size = 0;
      is_escaped = is_too_long = false;
      crc = CRC_START;
      return sound_size;
    }
    if (byte == ESCAPE) {
      is_escaped = true;
    } else if (size == room) {
      is_too_long = true;
    } else {
      if (is_escaped) byte = byte == ESCAPED_END ? END : ESCAPE;
      is_escaped = false;
      frame[size++] = byte;
      crc = _crc_xmodem_update(crc, byte);
    }
  }
  return 0;
}

inline void put(uint8_t byte) {
  outgoing.bytes[outgoing.head] = byte;
  outgoing.head++;
}

inline void put_escaped(uint8_t byte) {
  if (byte == END || byte == ESCAPE) {
    put(ESCAPE);
    byte = byte == END ? ESCAPED_END : ESCAPED_ESCAPE;
  }
  put(byte);
}

inline void send(const void *frame, uint8_t size) {
  uint16_t crc = CRC_START;
  for (const uint8_t *byte = static_cast<const uint8_t *>(frame); size--; byte++) {
    crc = _crc_xmodem_update(crc, *byte);
    put_escaped(*byte);
  }
  put_escaped(crc >> 8);
  put_escaped(crc);
  put(END);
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
