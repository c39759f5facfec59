import { arch, availableParallelism, cpus, loadavg, platform, totalmem } from 'node:os';

/** The hardware and its load, in a sentence. Call it before measuring. */
export function describeMachine(): string {
  const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${hardware}, ${platform()} ${arch()}; load average ${loadavg()[0]?.toFixed(1)} before the run.`;
}
