/** Seeded random numbers: a Weyl sequence through an integer hash. */
export class Random {
  private state: number;
  private spare: number | null = null;

  constructor(private readonly seed: number) {
    this.state = mix(seed | 0);
  }

  /** A stream of its own for one part, so that adding a part leaves the others' numbers as they were. */
  fork(name: string): Random {
    let seed = mix(this.seed | 0);
    for (let i = 0; i < name.length; i++) seed = mix(seed ^ name.charCodeAt(i));
    return new Random(seed);
  }

  /** From 0 up to but not including 1. */
  next(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    return (mix(this.state) >>> 0) / 2 ** 32;
  }

  between(min: number, max: number): number {
    return min + (max - min) * this.next();
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** Normal, with mean zero. */
  normal(deviation = 1): number {
    const { spare } = this;
    this.spare = null;
    if (spare !== null) return spare * deviation;
    const radius = Math.sqrt(-2 * Math.log(1 - this.next()));
    const angleRad = 2 * Math.PI * this.next();
    this.spare = radius * Math.sin(angleRad);
    return radius * Math.cos(angleRad) * deviation;
  }
}

// The multipliers and shifts of MurmurHash3's finaliser.
function mix(value: number): number {
  const a = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const b = Math.imul(a ^ (a >>> 13), 0xc2b2ae35);
  return b ^ (b >>> 16);
}
