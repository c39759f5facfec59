/** Names the function by which a page reports, and as a symbol, the one that takes our script out of it. */
export const ORIGINS_KEY = 'routebenchRequestOrigins';

/** What a page says of a request as it makes it. */
export interface RequestReport {
  method: string;
  url: string;
  /** Whether the code that made it descends from an input event. */
  isInput: boolean;
  /** Milliseconds since that code's chain of timers and requests began, and since its document did. */
  originAge: number;
  documentAge: number;
  /** For a WebSocket message, which the page holds until it gets this event with a boolean `detail`. */
  socket?: { answerEvent: string; message?: string };
}
