// Video has a socket of its own, so that no picture is ever in a queue ahead of a stop. Each picture is one binary
// message: the length of its caption in four bytes, the caption as JSON, then a JPEG. The page answers each with
// `DRAWN`.

export const VIDEO_PATH = '/video';
export const LENGTH_BYTES = 4;
export const DRAWN = '{"kind":"drawn"}';

/** What a craft's video shows. */
export interface VideoSource {
  readonly place: 'turret' | 'overhead';
  /** It follows a ball, whose colour a tap can teach. */
  readonly teachable: boolean;
}

export interface Caption {
  readonly markers: readonly {
    readonly id: number;
    readonly rangeM: number;
    /** Across and down, as shares of the picture's width and height. */
    readonly outline: readonly (readonly [number, number])[];
  }[];
}

/** How a tap on the ball ended. */
export interface Taught {
  readonly pageId: number;
  /** As `#rrggbb`; null if the colour is as it was. */
  readonly colour: string | null;
  readonly text: string;
}
