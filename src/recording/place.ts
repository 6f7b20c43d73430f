/** Where logs go: into a folder that is kept under a total size, or into one named file. */
export type LogPlace = { readonly dir: string; readonly capBytes: number } | { readonly file: string };
