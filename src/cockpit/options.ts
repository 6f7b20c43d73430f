export const DEFAULT_PORT = 8246;

export interface CockpitOptions {
  readonly host: string;
  /** Null is the default port, or any other when that is taken. Zero is any free port. */
  readonly port: number | null;
  /** Ask for the token on loopback too. */
  readonly alwaysToken: boolean;
}
