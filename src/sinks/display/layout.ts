import { resizeCanvas, type AnyCanvas } from '../../base/canvas.js';
import { sameNumbers, scaleSize, type Size } from '../../base/geometry.js';

/** A display, as its canvas sees it. */
export interface Watcher {
  /** Canvas pixels for each CSS pixel, or 0 to leave the canvas alone. The first watcher decides. */
  ratio(): number;
  /** Called whenever `update` may find something new. */
  wake(): void;
}

const layouts = new WeakMap<AnyCanvas, Layout>();

/** The displays on one canvas share its layout. */
export function layoutOf(canvas: AnyCanvas): Layout {
  if (!layouts.has(canvas)) layouts.set(canvas, new Layout(canvas));
  return layouts.get(canvas)!;
}

/** A canvas's content box in CSS pixels, if it has one. Transforms do not count. */
function boxOf(canvas: AnyCanvas): Size | undefined {
  if (!('getClientRects' in canvas && canvas.getClientRects().length)) return;
  const style = getComputedStyle(canvas);
  const length = (name: string): number => parseFloat(style.getPropertyValue(name));
  const inset = (side: string): number =>
    style.boxSizing === 'border-box' ? length(`padding-${side}`) + length(`border-${side}-width`) : 0;
  const box: Size = [
    length('width') - inset('left') - inset('right'),
    length('height') - inset('top') - inset('bottom'),
  ];
  return box[0] > 0 && box[1] > 0 ? box : undefined;
}

/** What the page does with a canvas: how large it lays it out, and whether it is in view. */
export class Layout {
  /** As last measured. */
  box?: Size;
  /** Counts the times that the canvas's pixels were thrown away or given another size. */
  resets = 0;
  private intersects = true;
  /** The pixel size that the application gave the canvas, and the one that it was left with here. */
  private given: Size = [0, 0];
  private left?: Size;
  /** The pixel ratio that the measurements hold for. Unset when they are stale. */
  private measuredFor?: number;
  private readonly watchers = new Set<Watcher>();
  private watching?: AbortController;

  constructor(private readonly canvas: AnyCanvas) {}

  get outOfView(): boolean {
    return !this.intersects && !!this.box;
  }

  unwatch(watcher: Watcher): void {
    this.watchers.delete(watcher);
    if (this.watchers.size) return;
    this.watching?.abort();
    this.watching = this.measuredFor = undefined;
    this.intersects = true;
  }

  /** Starts watching, and brings the canvas's pixels into line with its box. Cheap if nothing changed. */
  update(watcher: Watcher, maxSide: number): void {
    const { canvas } = this;
    if (!this.watching && 'ownerDocument' in canvas) this.observe(canvas);
    const [first] = this.watchers.add(watcher);
    const ratio = first!.ratio();
    const size: Size = [canvas.width, canvas.height];
    if (!sameNumbers(size, this.left)) {
      this.given = size;
      this.resets++;
    } else if (this.measuredFor === ratio) return;
    this.measuredFor = ratio;
    this.box = boxOf(canvas);
    const pixelsFor = (box: Size): Size => scaleSize(box, Math.min(ratio, maxSide / Math.max(...box)));
    if (ratio && this.box && !sameNumbers(pixelsFor(this.box), size)) this.follow(pixelsFor);
    this.left = [canvas.width, canvas.height];
  }

  /**
   * Where CSS leaves a canvas's size to its pixels, following the box would move the box, without end.
   * Trying a smaller size and the wanted one shows that up, and such a canvas keeps what it was given.
   */
  private follow(pixelsFor: (box: Size) => Size): void {
    const { canvas, given } = this;
    const boxAt = (size: Size): Size | undefined => (resizeCanvas(canvas, size), boxOf(canvas));
    const box = boxAt(given);
    const holds = (size: Size): boolean =>
      !!boxAt(size)?.every((side, axis) => Math.abs(side - box![axis]!) < 1 + side / 20);
    if (!box || !holds(scaleSize(box, 0.5)) || !holds(pixelsFor(box))) resizeCanvas(canvas, given);
    this.box = boxOf(canvas);
    this.resets++;
    this.tell();
  }

  private readonly tell = (): void => this.watchers.forEach((watcher) => watcher.wake());

  private observe(canvas: HTMLCanvasElement): void {
    const { signal } = (this.watching = new AbortController());
    const { tell } = this;
    const remeasure = (): void => {
      this.measuredFor = undefined;
      tell();
    };
    const resizes = new ResizeObserver(remeasure);
    const attributes = new MutationObserver(tell);
    const visibility = new IntersectionObserver((entries) => {
      this.intersects = entries.at(-1)!.isIntersecting;
      tell();
    });
    resizes.observe(canvas);
    attributes.observe(canvas, { attributeFilter: ['width', 'height'] });
    visibility.observe(canvas);
    signal.onabort = () => [resizes, attributes, visibility].forEach((observer) => observer.disconnect());

    const watchRatio = (): void =>
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener(
        'change',
        () => (watchRatio(), tell()),
        { signal, once: true },
      );
    watchRatio();
  }
}
