import { extname } from 'node:path';
import { type Command, Option } from 'commander';
import { UserError } from '../errors.js';
import { printable } from '../printable.js';
import type { Artwork } from '../setup/marker/artwork.js';
import { type Paper, paperName, PAPERS, TAG_ON_A4_M } from '../setup/marker/paper.js';
import { TAG_COUNT } from '../vision/tag/cells.js';
import { numberFrom } from './camera.js';
import { askToReplace } from './new-file.js';
import { wholeNumber } from './whole-number.js';

interface MarkerFlags {
  readonly out: string;
  readonly id: number;
  readonly sizeM: number;
  readonly board?: boolean;
  readonly paper?: Paper;
}

// A PDF's page may be at most 5.08 m wide.
const MAX_SIZE_M = 4;

export function addMarkerCommand(program: Command): void {
  program
    .command('marker')
    .description(
      'Make a printable tag for the craft to follow, or the calibration board for `calibrate camera`.',
    )
    .requiredOption(
      '--out <file>',
      'the file to write: a .pdf (the most likely to print at the right size), an .svg or a .png',
    )
    .option('--id <number>', "the tag's id", wholeNumber(0, TAG_COUNT - 1), 0)
    .option(
      '--size-m <metres>',
      "the side of the tag's black square",
      numberFrom(0.005, MAX_SIZE_M),
      TAG_ON_A4_M,
    )
    .addOption(
      new Option('--board', 'make the calibration board instead of a tag').conflicts(['id', 'sizeM']),
    )
    .addOption(
      new Option(
        '--paper <size>',
        'for a PDF: print on this paper, using as many sheets as needed (default: the smallest paper that fits)',
      ).choices(Object.keys(PAPERS)),
    )
    .option('--force', 'replace the file if it exists')
    .action(writeMarker);
}

async function render(
  artwork: Artwork,
  { out, paper }: MarkerFlags,
): Promise<{ bytes: Uint8Array; how: string }> {
  const format = extname(out).toLowerCase();
  if (format === '.pdf') {
    const { layOut, pdfOf } = await import('../setup/marker/pdf.js');
    const layout = layOut(artwork, paper);
    const { length: sheets } = layout.windows;
    const name = layout.paper ? paperName(layout.paper) : `${layout.sheetMm.map(Math.ceil).join(' by ')} mm`;
    const how =
      sheets > 1
        ? `It takes ${sheets} sheets of ${name}. Cut them at the marks, and join them edge to edge on a flat board.`
        : `It takes one sheet of ${name}.${paper || layout.paper === 'a4' ? '' : ' For a home printer, add --paper a4 or --paper letter.'}`;
    return { bytes: await pdfOf(artwork, layout), how };
  }
  if (format !== '.svg' && format !== '.png') {
    throw new UserError(`--out is ${out}, but its name must end in .pdf, .svg or .png.`);
  }
  if (paper)
    throw new UserError('--paper is for a PDF. Leave it out, or give --out a name that ends in .pdf.');
  const { pngOf, svgOf } = await import('../setup/marker/pictures.js');
  const how =
    'Some programs ignore the size stored in this kind of file. ' +
    'A PDF is more likely to print at the right size.';
  return { bytes: format === '.svg' ? svgOf(artwork) : await pngOf(artwork), how };
}

async function writeMarker(flags: MarkerFlags): Promise<void> {
  const { saveFile } = await import('../config/save.js');
  const { boardArtwork, tagArtwork } = await import('../setup/marker/artwork.js');
  const { personAtTerminal } = await import('./prompts.js');

  const artwork = flags.board ? boardArtwork() : tagArtwork(flags.id, flags.sizeM);
  const { bytes, how } = await render(artwork, flags);
  const person = personAtTerminal(flags);
  await askToReplace(person, flags.out);
  saveFile(flags.out, bytes);
  person.say(`Wrote ${printable(flags.out)}: ${artwork.title}.\n${how}`);
  person.say(
    flags.board
      ? 'Stick it to something flat and stiff. Next: twinhelm calibrate camera --rig FILE'
      : 'Print it at 100% on matt paper, keep the white margin, and measure the black square.\n' +
          `In the rig file, set marker_id = ${flags.id} and marker_size_m = ${flags.sizeM}.`,
  );
}
