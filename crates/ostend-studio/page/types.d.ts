// What the server sends; docs/studio.md describes each route.

export type Choice = boolean | string;
export type Label = Choice | null;
export type Box = [number, number, number, number];
export type Point = [number, number];

export interface Folder {
  run: string;
  folder: string;
  labels: string;
  hint: string | null;
  takes_images: boolean;
  ids: string[];
}

export interface Attribute {
  name: string;
  kind: "categorical" | "ordered" | "numeric" | "flag";
  values?: string[];
}

export interface Sketch {
  width: number;
  height: number;
  objects: { box: Box; name: string }[];
}

export interface Reading {
  rule: string;
  english: string;
  definitions: string[];
  probability: number;
  shortcut: string[];
  separating: { id: string | null; shown: boolean; scene: Sketch } | null;
}

export interface Question {
  position: number;
  class: string | null;
  probability: number;
  if_true: string;
  if_false: string;
}

export interface Concept extends Reading {
  class: string | null;
  checks?: { rule: string; english: string }[];
  rivals: Reading[];
  doubts: { kind: string; message: string }[];
  diagnosis: { held_out?: boolean } | null;
}

export interface Forecast {
  labels: number;
  expected_accuracy: number;
  expected_low: number;
  expected_high: number;
}

export interface Rule extends Concept {
  others: Concept[];
  typed: boolean;
  words: string[];
  expected_accuracy?: number;
  expected_low?: number;
  expected_high?: number;
  heard: string;
  given: number[];
  answers: number[];
  sure: number[];
  unsure: number[];
  predictions: string;
  percents: number[];
  questions: Question[];
  concerns: Record<number, { kind: "missed" } | { kind: "wrong" | "doubtful"; probability: number }>;
}

export interface State {
  run: string;
  version: number;
  revision: number;
  answered: number;
  searching: boolean;
  choices: Choice[];
  labels: string;
  given: number[];
  status: string;
  editions: Record<number, number>;
  download: { done: number; total: number | null } | null;
  failure: string | null;
  notices: string[];
  extractor: string | null;
  attributes: Attribute[];
  forbidden: string[];
  always_forbidden: string[];
  words: string[];
  always_words: string[];
  names: string[] | null;
  pictured: boolean;
  inspect: boolean;
  point: { threshold: number | null; unsure: number | null };
  forecasts: Forecast[];
  library: string | null;
  typed: string | null;
  error: string | null;
  rule: Rule | null;
}

export interface SceneObject {
  box?: Box;
  attributes: Record<string, string | number>;
  score: number;
  polygon?: Point[];
  points?: Record<string, Point>;
}

export interface Scene {
  width: number;
  height: number;
  objects: SceneObject[];
  corrected: boolean;
  found: SceneObject[];
}

export interface Details {
  id: string;
  fault: string | null;
  pictured: boolean;
  scene: Scene | null;
  why: { text: string; objects: number[]; near_misses: number[]; places: Box[] } | null;
  threshold: number;
  revision: number;
}

export interface HeatMap {
  cells: [Box, number][];
  is_of_words: boolean;
}

export interface Heat {
  map: HeatMap | null;
  nearest: number[];
}

export interface Finding {
  id: string;
  position: number;
  objects: number[];
  why: string;
  score: number;
  scene: { width: number; height: number; boxes: (Box | null)[] };
}

export interface Audit {
  findings: Finding[];
  total: number;
  has_objects: boolean;
}

export interface Check {
  english: string | null;
  error: { message: string; start: number; end: number } | null;
  completion: { start: number; candidates: string[] };
}

export interface Entry {
  name: string;
  definition: string;
  english: string;
  weight: number;
  written: boolean;
  calls: string[];
  tasks: string[];
}

export interface Library {
  tasks: number;
  solved: number;
  entries: Entry[];
  removed: string[];
  revisions: string[];
}

export interface Shelf {
  library: Library | null;
  stamp: string | null;
  redo: string | null;
}

export interface Revised extends Shelf {
  removed_entries: string[];
  unsolved_tasks: string[];
}

export interface Part {
  placement: { primitive: number; turns: number; x: number; y: number };
  outline: Point[];
}

export interface Figure {
  token: string;
  parts: Part[];
  probability: number | null;
}

export interface Board {
  catalogue: Point[][];
  primitives: number[];
  seed: number;
  earlier: number;
  examples: Figure[];
  tests: Figure[];
  offered: Figure[];
  samples: Figure[];
  programs: { probability: number; figures: number; readable: string; english: string }[];
  warnings: string[];
}
