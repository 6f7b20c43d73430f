/** A connected patch of pixels. Its right and bottom are one past its last pixel. */
export interface Blob {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  readonly area: number;
  /** For each row from the top, where the blob starts and ends. */
  readonly lefts: Int32Array;
  readonly rights: Int32Array;
}

// A run's fields. Those from AREA on describe its whole blob, and hold only in the blob's first run.
const START = 0;
const END = 1;
const ROW = 2;
const PARENT = 3;
const AREA = 4;
const LEFT = 5;
const RIGHT = 6;
const BOTTOM = 7;
const LAST = 8;
const NEXT = 9;
const FIELDS = 10;

/** Joins runs of set pixels into blobs, row by row, with union-find. It reuses its memory from frame to frame. */
export class BlobFinder {
  private runs = new Int32Array(1024 * FIELDS);
  private size = 0;
  private rowStart = 0;
  private row = 0;
  private lefts = new Int32Array(0);
  private rights = new Int32Array(0);

  reset(): void {
    this.size = this.rowStart = this.row = 0;
  }

  /** Adds the next row: 32 pixels a word from the lowest bit. It must end with a pixel that is not set. */
  addRow(bits: Int32Array, words: number): void {
    if (this.size + words * 16 * FIELDS > this.runs.length) {
      const larger = new Int32Array(2 * this.size + words * 16 * FIELDS);
      larger.set(this.runs);
      this.runs = larger;
    }
    const { runs, row } = this;
    const aboveEnd = this.size;
    let above = this.rowStart;
    let run = aboveEnd;
    let start = -1;
    for (let word = 0; word < words; word++) {
      const set = bits[word] ?? 0;
      let changes = set ^ ((set << 1) | (start < 0 ? 0 : 1));
      while (changes !== 0) {
        const lowest = changes & -changes;
        changes ^= lowest;
        const x = word * 32 + 31 - Math.clz32(lowest);
        if (start < 0) {
          start = x;
          continue;
        }
        runs[run + START] = start;
        runs[run + END] = x;
        runs[run + ROW] = row;
        while (above < aboveEnd && (runs[above + END] ?? 0) <= start) above += FIELDS;
        let root = run;
        for (let other = above; other < aboveEnd && (runs[other + START] ?? 0) < x; other += FIELDS) {
          const otherRoot = rootOf(runs, other);
          if (root !== run && otherRoot !== root) {
            runs[Math.max(root, otherRoot) + PARENT] = Math.min(root, otherRoot);
          }
          root = Math.min(root, otherRoot);
        }
        runs[run + PARENT] = root;
        run += FIELDS;
        start = -1;
      }
    }
    this.rowStart = aboveEnd;
    this.size = run;
    this.row++;
  }

  /** Visits each blob that is at least `minSide` both ways. Its rows are good only until `visit` returns. */
  forEach(minSide: number, minArea: number, visit: (blob: Blob) => void): void {
    this.gather();
    if (this.lefts.length < this.row) {
      this.lefts = new Int32Array(this.row);
      this.rights = new Int32Array(this.row);
    }
    const { runs, size, lefts, rights } = this;
    for (let root = 0; root < size; root += FIELDS) {
      if (runs[root + PARENT] !== root) continue;
      const area = runs[root + AREA] ?? 0;
      const left = runs[root + LEFT] ?? 0;
      const right = runs[root + RIGHT] ?? 0;
      const top = runs[root + ROW] ?? 0;
      const bottom = runs[root + BOTTOM] ?? 0;
      if (area < minArea || right - left < minSide || bottom - top < minSide) continue;
      let lastRow = -1;
      for (let run = root; run >= 0; run = runs[run + NEXT] ?? -1) {
        const row = (runs[run + ROW] ?? 0) - top;
        if (row !== lastRow) lefts[row] = runs[run + START] ?? 0;
        rights[row] = runs[run + END] ?? 0;
        lastRow = row;
      }
      visit({ left, top, right, bottom, area, lefts, rights });
    }
  }

  /** Chains each blob's runs in order, and totals them. A parent comes before its child, so one pass is enough. */
  private gather(): void {
    const { runs, size } = this;
    for (let run = 0; run < size; run += FIELDS) {
      const root = runs[(runs[run + PARENT] ?? 0) + PARENT] ?? 0;
      const start = runs[run + START] ?? 0;
      const end = runs[run + END] ?? 0;
      runs[run + PARENT] = root;
      runs[run + NEXT] = -1;
      if (root === run) {
        runs[root + AREA] = end - start;
        runs[root + LEFT] = start;
        runs[root + RIGHT] = end;
      } else {
        runs[(runs[root + LAST] ?? 0) + NEXT] = run;
        runs[root + AREA] = (runs[root + AREA] ?? 0) + end - start;
        runs[root + LEFT] = Math.min(runs[root + LEFT] ?? 0, start);
        runs[root + RIGHT] = Math.max(runs[root + RIGHT] ?? 0, end);
      }
      runs[root + LAST] = run;
      runs[root + BOTTOM] = (runs[run + ROW] ?? 0) + 1;
    }
  }
}

function rootOf(runs: Int32Array, run: number): number {
  let root = run;
  for (let parent = runs[root + PARENT] ?? 0; parent !== root; parent = runs[root + PARENT] ?? 0) {
    root = runs[root + PARENT] = runs[parent + PARENT] ?? 0;
  }
  return root;
}
