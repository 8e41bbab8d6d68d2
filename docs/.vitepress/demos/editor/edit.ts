import {
  keyframes,
  Movie,
  Picture,
  Sound,
  TextSource,
  Timeline,
  type Clip,
  type ClipOptions,
  type Context,
} from 'framepipe';
import { exposure, saturation } from 'framepipe/filters';
import { shallowReactive } from 'vue';
import { lengthOf, type Item, type Media, type Project } from './project.js';

const [WIDTH, HEIGHT] = [1280, 720];
const TITLE_STYLE = {
  fontSize: 84,
  fontWeight: 'bold',
  textAlign: 'center',
  shadowColor: [0, 0, 0, 0.6],
  shadowBlur: 16,
} as const;
const RISE = keyframes([
  { time: 0, value: HEIGHT - 40, easing: 'ease-out' },
  { time: 0.6, value: HEIGHT - 80 },
]);

type Source = Movie | Picture | Sound | TextSource;

async function open({ kind, input }: Omit<Media, 'duration'>, context: Context): Promise<Source> {
  if (kind === 'title') return new TextSource({ ...TITLE_STYLE, text: '', maxWidth: WIDTH - 80, context });
  if (kind === 'sound') return Sound.open(input!, { context });
  const file = input as string | File;
  return kind === 'movie'
    ? Movie.open(file, { context })
    : Picture.load(file, { context, maxSize: 2 * WIDTH });
}

function optionsOf(item: Item): ClipOptions {
  const { media, at, from, to, speed, volume, fadeIn, fadeOut, transition: type, overlap } = item;
  const timing = Number.isFinite(media.duration) ? { from, to, speed, volume } : { duration: lengthOf(item) };
  const half = lengthOf(item) / 2;
  const common = { at, ...timing, fadeIn: Math.min(fadeIn, half), fadeOut: Math.min(fadeOut, half) };
  if (media.kind === 'sound') return common;
  if (media.kind === 'title') return { ...common, order: 1, x: WIDTH / 2, y: RISE, anchor: [0.5, 1] };
  return { ...common, transition: overlap ? { type, duration: overlap } : undefined };
}

/** An item in the timeline. Each has a source of its own, so that two parts of one file can overlap. */
class Placed {
  readonly clip: Clip;
  private readonly grade?: [ReturnType<typeof exposure>, ReturnType<typeof saturation>];

  constructor(
    timeline: Timeline,
    private readonly source: Source,
    private item: Item,
  ) {
    if (source instanceof Movie || source instanceof Picture) {
      this.grade = [exposure(), saturation()];
      source.pipe(this.grade[0]).pipe(this.grade[1]);
    }
    this.clip = timeline.add(this.grade?.[1] ?? source, optionsOf(item));
    this.restyle();
  }

  update(item: Item): void {
    const options = optionsOf(item);
    if (JSON.stringify(options) !== JSON.stringify(optionsOf(this.item))) this.clip.set(options);
    this.item = item;
    this.restyle();
  }

  remove(): void {
    this.clip.remove();
    for (const node of [this.source, ...(this.grade ?? [])]) node.dispose();
  }

  private restyle(): void {
    const { source, grade, item } = this;
    if (source instanceof TextSource) source.set({ text: item.name });
    grade?.[0].set({ exposure: item.exposure });
    grade?.[1].set({ saturation: item.saturation });
  }
}

/** Keeps a `Timeline` in step with a project. */
export class Edit {
  readonly timeline: Timeline;
  private readonly placed = shallowReactive(new Map<number, Placed>());
  private work: Promise<unknown> = Promise.resolve();

  constructor(private readonly context: Context) {
    this.timeline = new Timeline({ width: WIDTH, height: HEIGHT, frameRate: 30, context });
  }

  clipOf({ id }: Item): Clip | undefined {
    return this.placed.get(id)?.clip;
  }

  /** Rejects if the file cannot be read. */
  async mediaOf(file: File): Promise<Media> {
    const isPicture = file.type.startsWith('image/') && file.type !== 'image/gif';
    const kind = isPicture ? 'picture' : file.type.startsWith('audio/') ? 'sound' : 'movie';
    const source = await open({ kind, input: file }, this.context);
    const duration = 'duration' in source ? source.duration : Infinity;
    source.dispose();
    return { kind, input: file, duration };
  }

  /** Opening a file takes time, so projects are shown in turn. */
  show(project: Project): Promise<void> {
    const shown = this.work.then(() => this.apply(project));
    this.work = shown.catch(() => {});
    return shown;
  }

  private async apply(project: Project): Promise<void> {
    const { placed, timeline, context } = this;
    for (const item of project)
      if (!placed.has(item.id))
        placed.set(item.id, new Placed(timeline, await open(item.media, context), item));
    for (const [id, each] of placed) {
      const item = project.find((candidate) => candidate.id === id);
      if (item) each.update(item);
      else if (placed.delete(id)) each.remove();
    }
  }
}
