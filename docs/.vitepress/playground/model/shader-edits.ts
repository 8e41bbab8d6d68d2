// Adding a filter of the user's own, and changing its GLSL.
import {
  inspectNode,
  keyframesOf,
  sharedContext,
  type Filter,
  type FilterFactory,
  type GraphNode,
} from 'framepipe';
import { solidColorGenerator } from 'framepipe/filters';
import { customFilter, FIRST_SHADER } from './custom-filter.js';
import { dropWithFeeds, handOver, insertAfter } from './edits.js';
import { feedsOf, glslOf } from './nodes.js';
import { sample } from './sketch.js';
import { bench } from './workbench.js';

export function addShader(): void {
  const names = bench.cards.value.map((card) => card.name);
  let number = 1;
  while (names.includes(`custom${number}`)) number++;
  const anchor = bench.selected.value!;
  bench.edit(() => insertAfter(anchor, () => anchor.pipe(customFilter(`custom${number}`, FIRST_SHADER)())));
}

/** Text that has not gone live, by its card, with the live text that it is a change of. */
const drafts = new Map<string, { readonly from: string; readonly text: string }>();

export function draftOf(filter: Filter): string {
  const draft = drafts.get(bench.idOf(filter));
  return draft && draft.from === glslOf(filter) ? draft.text : glslOf(filter)!;
}

export function keepDraft(filter: Filter, text: string): void {
  drafts.set(bench.idOf(filter), { from: glslOf(filter)!, text });
}

let turn: Promise<unknown> = Promise.resolve();

/**
 * Puts `glsl` on the card that `filter` had, which an earlier call may have given to another by then. Rejects, and
 * changes nothing, if it does not compile.
 */
export function rewriteShader(filter: Filter, glsl: string): Promise<void> {
  const done = turn.then(() => rewrite(bench.idOf(filter), filter.name, glsl));
  turn = done.catch(() => {});
  return done;
}

async function rewrite(id: string, name: string, glsl: string): Promise<void> {
  const onCard = (): Filter | undefined =>
    bench.cards.value.find((card) => bench.idOf(card) === id) as Filter;
  const factory = customFilter(name, glsl);
  await compile(factory, onCard());
  const first = onCard();
  if (!first || glslOf(first) === glsl) return;

  const count = pictureCountOf(factory);
  const lacking = count - 1 > feedsOf(first).slice(1, count).filter(Boolean).length;
  await bench.editWith(lacking ? [sample('input')] : [], (other) => {
    const old = onCard();
    if (!old) return;
    const filter = withValuesOf(old, factory);
    const feeds = feedsOf(old);
    const added = feedsOf(filter).map(
      (_, input) => feeds[input] ?? (input && input < count ? other?.node : undefined),
    );
    added.forEach((feed, input) => feed && bench.add(feed.addTarget(filter, input)));
    const draft = draftOf(old);
    handOver(old, filter);
    bench.succeed(old, filter);
    bench.cards.value = bench.cards.value.map((card) => (card === old ? filter : card));
    if (bench.selected.value === old) bench.selected.value = filter;
    keepDraft(filter, draft);
    dropWithFeeds(old);
  });
}

/** A generator takes one too, for its time and its size. */
function pictureCountOf({ definition }: FilterFactory): number {
  return ('build' in definition && definition.inputCount) || 1;
}

/** On the old filter's own picture if it has one, so that it fuses as it will. A stand-in checks it even without. */
async function compile(factory: FilterFactory, old: Filter | undefined): Promise<void> {
  const standIn = solidColorGenerator({ outputSize: [1, 1] });
  const [feed] = old ? feedsOf(old) : [];
  const picture: GraphNode = feed && inspectNode(feed).size ? feed : standIn;
  const trial = factory();
  for (let input = 0; input < pictureCountOf(factory); input++) picture.pipe(trial, input);
  await sharedContext()
    .prepare(trial)
    .finally(() => [trial, standIn].forEach((node) => node.dispose()));
}

/** Keeps each value that the user has changed, where the new text has a parameter of the same name and type. */
function withValuesOf(old: Filter, factory: FilterFactory): Filter {
  const { params, definition } = old;
  const [before = {}, after = {}] = [definition.params, factory.definition.params];
  const filter = factory({ outputSize: params.outputSize, bypass: params.bypass });
  // At 0 a transition shows only its first picture.
  if (after.progress?.type === 'number' && !before.progress) filter.set({ progress: 0.5 });
  for (const [name, spec] of Object.entries(before)) {
    const value = keyframesOf(old)[name] ?? params[name];
    const fits =
      after[name]?.type === spec.type &&
      (spec.type === 'choice'
        ? (after[name] as typeof spec).options.includes(value as string)
        : spec.type !== 'vector' || spec.default!.length === (after[name].default as number[]).length);
    if (fits && JSON.stringify(value) !== JSON.stringify(spec.default)) filter.set({ [name]: value });
  }
  return filter;
}
