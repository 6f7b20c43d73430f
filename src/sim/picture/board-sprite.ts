import { addScaled3, cross3, dot3, length3, scale3 } from '../../control/math/space.js';
import type { Vec3 } from '../../control/math/vector.js';
import type { Board } from './scene.js';
import { shareInside, type Shading, type Sprite } from './sprite.js';

/** Empty cells round the board, so that a pixel just outside it has neighbours to read. */
const BORDER = 2;

export class BoardSprite implements Sprite {
  readonly reachM: number;
  readonly outlineM: Vec3[];
  private readonly columns: number;
  private readonly rows: number;
  private readonly levels: Float32Array;
  /** A ray meets the board `ray . toColumn / ray . normal` cells right of its centre, and likewise down. */
  private readonly normal: Vec3;
  private readonly toColumn: Vec3;
  private readonly toRow: Vec3;
  /** Standard deviations of blur to a cell. */
  private readonly columnSharpness: number;
  private readonly rowSharpness: number;

  constructor(
    readonly centreM: Vec3,
    private readonly acrossM: Vec3,
    private readonly downM: Vec3,
    cells: Board['cells'],
    private readonly shading: Shading,
  ) {
    const rows = (this.rows = cells.length);
    const columns = (this.columns = cells[0]?.length ?? 0);
    const stride = columns + 2 * BORDER;
    this.levels = new Float32Array(stride * (rows + 2 * BORDER));
    cells.forEach((levels, row) => this.levels.set(levels, (row + BORDER) * stride + BORDER));
    this.outlineM = [-0.5, 0, 0.5].flatMap((down) =>
      [-0.5, 0, 0.5].map((across) =>
        addScaled3(addScaled3(centreM, acrossM, across * columns), downM, down * rows),
      ),
    );
    this.reachM = Math.hypot(length3(acrossM) * columns, length3(downM) * rows) / 2;

    const normal = cross3(acrossM, downM);
    // With this sign, a ray that meets the board's plane ahead of the lens has a positive product with the normal.
    const sign = Math.sign(dot3(normal, centreM));
    this.normal = scale3(normal, sign);
    this.toColumn = scale3(cross3(downM, centreM), sign);
    this.toRow = scale3(cross3(centreM, acrossM), sign);
    const facing = dot3(this.normal, centreM) / length3(centreM) / shading.blurRad;
    this.columnSharpness = facing / length3(this.toColumn);
    this.rowSharpness = facing / length3(this.toRow);
  }

  shade(rays: Float64Array, count: number, weight: number, light: Float32Array, at: number): void {
    const { columns, rows, levels, columnSharpness, rowSharpness } = this;
    const { x: normalX, y: normalY, z: normalZ } = this.normal;
    const { x: columnX, y: columnY, z: columnZ } = this.toColumn;
    const { x: rowX, y: rowY, z: rowZ } = this.toRow;
    const { brightness, skyward, clearanceM, blurRad } = this.shading;
    const stride = columns + 2 * BORDER;
    const acrossRiseM = dot3(this.acrossM, skyward);
    const downRiseM = dot3(this.downM, skyward);
    const sharpnessPerM = 1 / (blurRad * length3(this.centreM));
    for (let ray = 0; ray < count; ray++, at += 4) {
      const left = rays[2 * ray] ?? 0;
      const up = rays[2 * ray + 1] ?? 0;
      const scale = 1 / (normalX + left * normalY + up * normalZ);
      const across = (columnX + left * columnY + up * columnZ) * scale;
      const down = (rowX + left * rowY + up * rowZ) * scale;
      const x = across + columns / 2 + BORDER;
      const y = down + rows / 2 + BORDER;
      if (!(scale > 0 && x >= 1 && x < stride - 1 && y >= 1 && y < rows + 2 * BORDER - 1)) continue;

      // The blur takes some of the pixel's light from the cells on each side of the one that it lies in.
      const column = x | 0;
      const row = y | 0;
      const cell = row * stride + column;
      const fromLeft = shareInside((column - x) * columnSharpness);
      const fromRight = shareInside((x - column - 1) * columnSharpness);
      const fromAbove = shareInside((row - y) * rowSharpness);
      const fromBelow = shareInside((y - row - 1) * rowSharpness);
      let level = blurred(levels, cell, fromLeft, fromRight) * (1 - fromAbove - fromBelow);
      if (fromAbove > 0) level += fromAbove * blurred(levels, cell - stride, fromLeft, fromRight);
      if (fromBelow > 0) level += fromBelow * blurred(levels, cell + stride, fromLeft, fromRight);

      const seen =
        weight * shareInside((clearanceM + across * acrossRiseM + down * downRiseM) * sharpnessPerM);
      const grey = seen * brightness * level;
      light[at] = (light[at] ?? 0) + grey;
      light[at + 1] = (light[at + 1] ?? 0) + grey;
      light[at + 2] = (light[at + 2] ?? 0) + grey;
      light[at + 3] =
        (light[at + 3] ?? 0) +
        seen *
          onBoard(column - BORDER, columns, fromLeft, fromRight) *
          onBoard(row - BORDER, rows, fromAbove, fromBelow);
    }
  }
}

const blurred = (levels: Float32Array, cell: number, before: number, after: number): number =>
  (levels[cell - 1] ?? 0) * before +
  (levels[cell] ?? 0) * (1 - before - after) +
  (levels[cell + 1] ?? 0) * after;

/** The share of a pixel's light that comes from cells 0 to `count - 1`, along one side. */
function onBoard(cell: number, count: number, before: number, after: number): number {
  if (cell < 0) return after;
  if (cell >= count) return before;
  return 1 - (cell === 0 ? before : 0) - (cell === count - 1 ? after : 0);
}
