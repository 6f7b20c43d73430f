// The bytes of the Firmata protocol, from github.com/firmata/protocol.

export const STOCK_BAUD = 57600;

export const FIRMATA = {
  digitalMessage: 0x90,
  reportAnalog: 0xc0,
  reportDigital: 0xd0,
  analogMessage: 0xe0,
  startSysex: 0xf0,
  pinMode: 0xf4,
  digitalPin: 0xf5,
  endSysex: 0xf7,
  version: 0xf9,
  systemReset: 0xff,
} as const;

export const SYSEX = {
  /** Ids from 1 to this are left to users, and carry our frames. */
  lastUser: 0x0f,
  analogMapQuery: 0x69,
  analogMap: 0x6a,
  capabilityQuery: 0x6b,
  capabilities: 0x6c,
  pinStateQuery: 0x6d,
  pinState: 0x6e,
  extendedAnalog: 0x6f,
  servoConfig: 0x70,
  text: 0x71,
  i2cRequest: 0x76,
  i2cReply: 0x77,
  i2cConfig: 0x78,
  firmware: 0x79,
  samplingInterval: 0x7a,
} as const;

export const PIN_MODE = { input: 0, output: 1, analog: 2, pwm: 3, servo: 4, i2c: 6, pullUp: 0x0b } as const;

/** Ends a pin's list of capabilities, and marks a pin with no analog channel. */
export const FIRMATA_NONE = 0x7f;
