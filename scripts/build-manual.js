// Renders the manual for the cockpit, which then needs no internet and no Markdown library to show it.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { Marked, Renderer } from 'marked';
import { gfmHeadingId } from 'marked-gfm-heading-id';

const OUT = 'dist/manual';

const docs = readdirSync('docs').map((name) => `docs/${name}`);
const pages = ['README.md', 'boards/README.md', ...docs.filter((path) => path.endsWith('.md'))];

function render(path, markdown) {
  const renderer = {
    link(token) {
      const [file, anchor] = token.href.split('#');
      const link = (href) => Renderer.prototype.link.call(this, { ...token, href });
      if (/^https?:/.test(file)) return link(token.href).replace('<a', '<a target="_blank"');
      if (file === '') return link(token.href);
      const target = posix.join(posix.dirname(path), file);
      if (pages.includes(target)) return link(file.replace(/md$/, 'html') + (anchor ? `#${anchor}` : ''));
      // The cockpit serves no source files, so the reader is told where to find this one.
      const text = this.parser.parseInline(token.tokens);
      return text.includes(target) ? text : `${text} (<code>${target}</code>)`;
    },
  };
  const body = new Marked(gfmHeadingId(), { renderer }).parse(markdown);
  const title = /<h[12].*?>(.*?)<\/h/.exec(body)[1].replace(/<.*?>/g, '');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · twinhelm</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/manual/style.css">
${path === 'index.md' ? '' : '<nav><a href="/manual/">All pages</a></nav>'}
${body}`;
}

export function buildManual() {
  rmSync(OUT, { recursive: true, force: true });
  for (const folder of ['docs', 'boards']) mkdirSync(`${OUT}/${folder}`, { recursive: true });
  const write = (path, markdown) =>
    writeFileSync(`${OUT}/${path.replace(/md$/, 'html')}`, render(path, markdown));
  for (const path of pages) write(path, readFileSync(path, 'utf8'));
  write('index.md', /^## Manual$[^]*?\|\n\n/m.exec(readFileSync('README.md', 'utf8'))[0]);
  for (const path of docs.filter((name) => name.endsWith('.png'))) copyFileSync(path, `${OUT}/${path}`);
  copyFileSync('src/cockpit/page/styles/manual.css', `${OUT}/style.css`);
}
