/** Everything that a run keeps in its folder. */
export const FILES = {
  info: 'run.json',
  journal: 'episodes.jsonl',
  spending: 'spending.jsonl',
  replies: 'replies.jsonl',
  replyImages: 'reply-images',
  lock: 'run.lock',
  traces: 'traces',
  summaryMarkdown: 'summary.md',
  summaryCsv: 'summary.csv',
  episodesCsv: 'episodes.csv',
  report: 'report.html',
  packs: 'report-traces',
} as const;

/** In each episode's folder under `traces`. */
export const TRACE_FILE = 'trace.json';
