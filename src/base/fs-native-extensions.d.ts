// The package is pinned to 1.5.0, which has no types: 1.6.0 crashes Node 20 as it loads.
declare module 'fs-native-extensions' {
  /** Takes an exclusive lock on an open file, until it is closed. False if somebody else has one. */
  export function tryLock(fd: number): boolean;
}
