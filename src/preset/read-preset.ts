import JSON5 from 'json5';
import { coded, FramepipeError, show } from '../base/errors.js';
import { optional } from '../base/params.js';
import type { FilterFactory } from '../core/index.js';
import { KIND_NAMES, kindNamed } from './kinds.js';
import { PRESET_VERSION, type Preset } from './preset.js';

const MAX_CHARACTERS = 2 ** 22;
const MAX_NODES = 2000;

export function invalidPreset(field: string, problem: string): FramepipeError {
  return new FramepipeError('INVALID_PRESET', `The preset's ${field} ${problem}`);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && !!value && !Array.isArray(value);
}

export const RECORD = /* @__PURE__ */ optional('an object', isRecord);

export function isFactory(value: unknown): value is FilterFactory {
  return typeof value === 'function' && 'definition' in value;
}

/** Parses a preset and checks its shape. What it names is checked as it is loaded. */
export function readPreset(source: unknown): Preset {
  const preset = typeof source === 'string' ? parse(source) : source;
  const version = isRecord(preset) ? preset.version : undefined;
  // Version 2 only adds to version 1.
  if (version !== 1 && version !== PRESET_VERSION) {
    throw invalidPreset(
      'version',
      `is ${show(version)}. This release reads versions 1 to ${PRESET_VERSION}, as savePreset writes them.`,
    );
  }
  const { nodes, outputs } = fieldsOf('top level', preset, ['version', 'nodes', 'outputs']);
  listOf('nodes', nodes).forEach(checkEntry);
  const ends = listOf('outputs', outputs);
  if (!ends.length) throw invalidPreset('outputs', 'is empty. Name at least one node.');
  ends.forEach((link, index) => checkLink(`outputs[${index}]`, link, (nodes as unknown[]).length));
  return preset as Preset;
}

/** The assets that a preset names, each with a field that names it. */
export function assetsOf(preset: Preset): Map<string, string> {
  const assets = new Map<string, string>();
  const pending: [field: string, value: unknown][] = Object.entries(preset);
  for (const [field, value] of pending) {
    if (isRecord(value) && typeof value.asset === 'string')
      assets.set(value.asset, assets.get(value.asset) ?? field);
    else if (Object(value) === value)
      for (const [key, each] of Object.entries(value as object))
        pending.push([Array.isArray(value) ? `${field}[${key}]` : `${field}.${key}`, each]);
  }
  return assets;
}

function checkEntry(node: unknown, index: number): void {
  const field = `nodes[${index}]`;
  const { kind: name } = Object(node) as { kind?: unknown };
  const kind = kindNamed(name);
  if (name !== undefined && !kind)
    throw invalidPreset(`${field}.kind`, `is ${show(name)}. Use one of ${KIND_NAMES.join(', ')}.`);
  const list = kind ? kind.list : 'inputs';
  const fields = fieldsOf(field, node, [kind ? 'kind' : 'filter', 'params', ...(list ? [list] : [])]);
  checkParams(field, fields);
  listOf(`${field}.${list}`, list && fields[list] !== undefined ? fields[list] : []).forEach(
    (each, place) => {
      const where = `${field}.${list}[${place}]`;
      if (list === 'inputs') return each === null || checkLink(where, each, index);
      const member = fieldsOf(where, each, ['source', 'params']);
      checkLink(`${where}.source`, member.source, index);
      checkParams(where, member);
    },
  );
}

function checkParams(field: string, { params = {} }: Record<string, unknown>): void {
  if (!isRecord(params)) throw invalidPreset(`${field}.params`, `is ${show(params)}. It must be an object.`);
}

function parse(text: string): unknown {
  if (text.length > MAX_CHARACTERS) {
    throw new FramepipeError(
      'TOO_LARGE',
      `The preset has ${text.length} characters. Keep it within ${MAX_CHARACTERS}.`,
    );
  }
  try {
    // Presets get edited by hand, so a byte-order mark, a comment or a trailing comma is no fault.
    return JSON5.parse(text);
  } catch (cause) {
    throw coded(cause, 'INVALID_PRESET', 'The preset is not JSON in UTF-8. Fix it at this line and column.');
  }
}

function fieldsOf(field: string, value: unknown, known: readonly string[]): Record<string, unknown> {
  if (!isRecord(value)) throw invalidPreset(field, `is ${show(value)}. It must be an object.`);
  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown !== undefined)
    throw invalidPreset(field, `has an unknown field ${show(unknown)}. Use ${known.join(', ')}.`);
  return value;
}

function listOf(field: string, value: unknown): unknown[] {
  if (!Array.isArray(value)) throw invalidPreset(field, `is ${show(value)}. It must be a list.`);
  if (value.length <= MAX_NODES) return Array.from(value);
  throw new FramepipeError(
    'TOO_LARGE',
    `The preset's ${field} has ${value.length} entries. Keep it within ${MAX_NODES}.`,
  );
}

/** A link may only point backwards, so a preset cannot hold a cycle, or a timeline itself. */
export function checkLink(field: string, link: unknown, earlierNodes: number): void {
  const { node, asset } = fieldsOf(field, link, ['node', 'asset']);
  const isEarlier = Number.isInteger(node) && (node as number) >= 0 && (node as number) < earlierNodes;
  if (asset === undefined ? isEarlier : typeof asset === 'string' && node === undefined) return;
  throw invalidPreset(
    field,
    `names ${(asset ?? node) === undefined ? 'nothing' : show(asset ?? node)}. It must be { asset } with a name, or { node } with the index of an earlier one.`,
  );
}
