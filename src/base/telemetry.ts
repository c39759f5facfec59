/** The usual names, in a path or a message, of the place where a page reports on its visitors. */
export const TELEMETRY =
  /^(analytics|collect|track|telemetry|metrics|beacon|rum|logs?|envelope|ping|heartbeat|typing)$/;
