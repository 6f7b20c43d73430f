import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

// Zstandard as WebAssembly, in the build that Foxglove itself uses. The package's entry point is ready only after
// an `await`, and `launch` may record a whole run without one. So this starts its Emscripten module directly, and
// package.json pins the version.

/** On ticks, level 9 takes twice the time and saves 3%. */
const LEVEL = 1;
/**
 * Ticks shrink to about a sixth. A chunk that claims to have shrunk by more than this is not unpacked, so a small
 * file cannot take long to read.
 */
export const MAX_RATIO = 100;
export const COMPRESSION = 'zstd';

/** Sizes and addresses are in the module's own memory. A negative size is a failure. */
interface Zstd {
  readonly HEAPU8: Uint8Array;
  _malloc(size: number): number;
  _free(address: number): void;
  _compressBound(size: number): number;
  _compress(to: number, room: number, from: number, size: number, level: number): number;
  _decompress(to: number, room: number, from: number, size: number): number;
}

// Node's types leave this global out.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: object };
};

function load(): Zstd {
  const require = createRequire(import.meta.url);
  const path = '@foxglove/wasm-zstd/dist/wasm-zstd';
  const compiled = new WebAssembly.Module(readFileSync(require.resolve(`${path}.wasm`)));
  const module = {
    instantiateWasm(imports: object, receive: (instance: object) => void): object {
      const instance = new WebAssembly.Instance(compiled, imports);
      receive(instance);
      return instance.exports;
    },
  };
  // It adds its functions to the object that it is given.
  (require(`${path}.js`) as (module: object) => unknown)(module);
  return module as unknown as Zstd;
}

let loaded: Zstd | undefined;
const zstd = (): Zstd => (loaded ??= load());

function convert(
  bytes: Uint8Array,
  roomBytes: number,
  call: (to: number, from: number) => number,
): Buffer | null {
  const from = zstd()._malloc(bytes.length + roomBytes);
  if (from === 0) return null;
  try {
    const to = from + bytes.length;
    zstd().HEAPU8.set(bytes, from);
    const size = call(to, from);
    return size < 0 ? null : Buffer.from(zstd().HEAPU8.subarray(to, to + size));
  } finally {
    zstd()._free(from);
  }
}

/** Null for bytes that must be stored as they are, since a reader would not believe how small they become. */
export function compress(bytes: Uint8Array): Buffer | null {
  const room = zstd()._compressBound(bytes.length);
  const packed = convert(bytes, room, (to, from) => zstd()._compress(to, room, from, bytes.length, LEVEL));
  return packed && bytes.length <= MAX_RATIO * packed.length ? packed : null;
}

/** Null for bytes that are damaged, or that hold more than `sizeBytes`. */
export const decompress = (bytes: Uint8Array, sizeBytes: number): Buffer | null =>
  convert(bytes, sizeBytes, (to, from) => zstd()._decompress(to, sizeBytes, from, bytes.length));
