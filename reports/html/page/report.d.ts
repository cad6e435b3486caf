// What page_data.cpp writes. A number that names a list of `Report` is a position in it.

interface Report {
  /** Oldest first. The last is the one reported. */
  runs: RunSummary[];
  setup: Setup;
  columns: string[];
  /** A case, its setting, and a column, an outcome and its costs in turn. */
  rows: [string, number, number[]][];
  settings: Setting[];
  topics: Topic[];
  outcomes: Outcome[];
  changes: Change[];
  measures: { name: string; label: string; unit: string }[];
  /** A word for each measure, and then the digests of PTX and machine code. Any may be empty. */
  costs: string[];
  sweeps: Sweep[];
  /** Quoted words. 0 stands for the case's name and 1 for the toolkit. */
  commands: (string | number)[][];
  /** Each file's lines. */
  texts: string[][];
}

interface RunSummary {
  name: string;
  started: string;
  verdict: "OK" | "FAILED" | "ERROR";
  reason: string;
  results: number;
  passes: number;
  unexpected: number;
  accepted: number;
  flaky: number;
  inconclusive: number;
  skips: number;
}

interface Setup {
  weakPasses: number;
  excusedPasses: number;
  kerndiff: string;
  shard: string;
  missingShards: number[];
  baseline: string;
  baselineStarted: string;
  plan: [string, string][];
  skips: [string, number][];
  /** Each file is a path and a hash. */
  toolkits: { version: string; origin: string; files: [string, string][] }[];
  drivers: Driver[];
  /** Where the same PTX gave other machine code. */
  otherCode: string[];
  /** Those that pass with low coverage, the lowest first. */
  thinCases: string[];
}

interface Driver {
  name: string;
  device: string;
  isEmulated: boolean;
  /** Whether its JIT compiler got the PTX, and the emulator then ran that. */
  onlyCompiled: boolean;
  text: string;
  file: string;
  hash: string;
  jitFile: string;
  jitHash: string;
}

interface Setting {
  text: string;
  arch: string;
  route: string;
  options: string;
  driver: string;
  device: string;
  isEmulated: boolean;
}

interface Topic {
  section: string;
  failsTheRun: boolean;
  label: string;
  cause: string;
  cases: string;
  toolkits: string;
  settings: string;
  history: string;
  notes: string[];
  /** A row and a column in turn. */
  places: number[];
}

/** A result without its key. What is empty is left out. */
interface Outcome {
  mark: string;
  status: string;
  reason?: string;
  verified?: string;
  reference?: string;
  isApproximated?: boolean;
  known?: string;
  stale?: string;
  signature?: string;
  depth?: string;
  caseHash?: string;
  sameCodeAs?: string;
  seeds?: string[];
  coverage?: string;
  isThinlyCovered?: boolean;
  /** By file. */
  linesNeverRun?: Record<string, number[]>;
  error?: string;
  /** A label, a text, and "good", "bad" or nothing. */
  facts?: [string, string, string][];
  diagnostics?: Diagnostic[];
  outputs?: Output[];
  repeat?: number;
  replay?: number;
  changes?: number[];
  files?: KeptFile[];
}

interface Diagnostic {
  severity: string;
  tool: string;
  code: string;
  file: string;
  line: number;
  message: string;
  count: number;
}

interface Output {
  name: string;
  type: string;
  rule: string;
  checked: number;
  mismatches: number;
  steps: string;
  exact?: string;
  digest: string;
  sweep?: number;
  drift?: string;
}

interface Sweep {
  operands: string[];
  inputs: number;
  isComplete: boolean;
  bounds: Bound[];
  /** Steps off, and how many results are. */
  histogram: [string, number][];
  /** An exponent, and the largest exact error from there. */
  binades: [number, number][];
  /** Input, got, want, steps and exact error. */
  worst: string[][];
}

interface Bound {
  /** In words, to show. */
  rule: string;
  kind: "ulp" | "abs" | "rel" | "none" | "undefined";
  /** Null if there is none, or if a formula gives it. */
  limit: number | null;
  where: string;
  inputs: number;
  mismatches: number;
  steps: string;
  /** In the measure of an absolute or relative rule, or empty. */
  error: string;
}

interface Change {
  kind: string;
  from: string;
  costs: string;
  reason: string;
  before: string[];
  after: string[];
  isAgainstBaseline: boolean;
  isWorse: boolean;
}

interface KeptFile {
  kind: "diff" | "source" | "log" | "ptx";
  /** A path, or for a diff the toolkit that passes. */
  name: string;
  text?: number;
  /** Why there is no text. */
  absent?: string;
}
