import { capitalised } from '../../control/sentences.js';

/** Width and height in millimetres. */
export const PAPERS = {
  a4: [210, 297],
  letter: [215.9, 279.4],
  a3: [297, 420],
  a2: [420, 594],
  a1: [594, 841],
  a0: [841, 1189],
} as const;

export type Paper = keyof typeof PAPERS;

export const paperName = (paper: Paper): string => capitalised(paper);

/** The largest tag that fits on A4 paper, with its margin. */
export const TAG_ON_A4_M = 0.16;
