// What the server sends; docs/studio.md describes each route.

export type Label = boolean | null;
export type Box = [number, number, number, number];
export type Point = [number, number];

export interface Folder {
  run: string;
  folder: string;
  labels: string;
  hint: string | null;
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
  probability: number;
  if_true: string;
  if_false: string;
}

export interface Rule extends Reading {
  typed: boolean;
  expected_accuracy?: number;
  expected_low?: number;
  expected_high?: number;
  rivals: Reading[];
  doubts: { kind: string; message: string }[];
  heard: string;
  predictions: string;
  percents: number[];
  questions: Question[];
  suspects: Record<number, number>;
}

export interface State {
  run: string;
  version: number;
  revision: number;
  answered: number;
  searching: boolean;
  labels: string;
  status: string;
  download: { done: number; total: number | null } | null;
  failure: string | null;
  notices: string[];
  extractor: string | null;
  attributes: Attribute[];
  forbidden: string[];
  always_forbidden: string[];
  typed: string | null;
  error: string | null;
  rule: Rule | null;
}

export interface SceneObject {
  box?: Box;
  attributes: Record<string, string | number>;
  score: number;
}

export interface Scene {
  width: number;
  height: number;
  objects: SceneObject[];
  corrected: boolean;
}

export interface Details {
  id: string;
  fault: string | null;
  pictured: boolean;
  scene: Scene | null;
  why: { text: string; objects: number[] } | null;
  threshold: number;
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

export interface Revised {
  library: Library;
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
  examples: Figure[];
  tests: Figure[];
  offered: Figure[];
  samples: Figure[];
  programs: { probability: number; figures: number; readable: string; english: string }[];
  warnings: string[];
}
