declare module 'jstat' {
  const jStat: {
    beta: { inv(p: number, alpha: number, beta: number): number };
    normal: { inv(p: number, mean: number, deviation: number): number };
    /** With `exclusive` unset, interpolates as NumPy does. */
    percentile(values: number[], share: number): number;
  };
  export default jStat;
}
