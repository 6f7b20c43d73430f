// The page never loads this, but the craft's types lead to it, and our own description of it needs Node's types.
declare module 'johnny-five';
