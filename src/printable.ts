/** Controls that a terminal obeys, and marks that reorder what it shows. Only a newline and a tab are let through. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u2028-\u202e\u2066-\u2069]/gu;

/** Spells such characters out, as \u001b. That is also how JSON writes them, so a line of JSON keeps its meaning. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** XML has no way to write a control character, not even as an escape. */
export const xmlText = (text: string): string =>
  text.replace(/[\p{Cc}\ufffe\uffff]/gu, ' ').replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
