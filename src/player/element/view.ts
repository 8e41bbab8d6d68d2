import { CENTRE, FITS, sameNumbers, type Point, type Size } from '../../base/geometry.js';
import { Display } from '../../sinks/display/display.js';
import type { AlphaVideo } from '../alpha-video.js';

/** What `<video>` measures while it is empty. */
const EMPTY_SIZE: Size = [300, 150];

/** The page's own rules win over these, as they do over a `<video>`'s natural size and its attributes. */
function styleFor([width, height]: Size, attributes: string): string {
  return `:host {
  display: inline-block; position: relative; min-width: 0; object-fit: contain;
  aspect-ratio: ${width} / ${height}; ${attributes}
}
:host([hidden]), img:not([src]) { display: none; }
:host::before { content: ''; display: block; width: ${width}px; max-width: 100%; }
canvas, img { position: absolute; inset: 0; width: 100%; height: 100%; }
img { object-fit: inherit; object-position: inherit; }`;
}

/** A content security policy may forbid a `<style>`, but Safari has adopted sheets only since 16.4. */
function styleSetter(root: ShadowRoot): (css: string) => void {
  if (!root.adoptedStyleSheets) {
    const style = root.appendChild(document.createElement('style'));
    return (css) => (style.textContent = css);
  }
  const sheet = new CSSStyleSheet();
  root.adoptedStyleSheets = [sheet];
  return (css) => sheet.replaceSync(css);
}

/** The inside of an `<alpha-video>`: a canvas that fills its box, and a poster. */
export class View {
  private readonly setStyle: (css: string) => void;
  private readonly poster = Object.assign(document.createElement('img'), { alt: '' });
  private readonly canvas = document.createElement('canvas');
  private readonly display = new Display(this.canvas).on('frame', () => this.followObjectFit());
  private video?: AlphaVideo;

  constructor(private readonly host: HTMLElement) {
    const root = host.attachShadow({ mode: 'open' });
    root.append(this.canvas, this.poster);
    this.setStyle = styleSetter(root);
    this.update(undefined, '');
  }

  /** A poster, if there is one, shows in place of the video. */
  update(video: AlphaVideo | undefined, poster: string): void {
    const lengths = ['width', 'height'].map((side) => {
      const [, amount, percent] = /^\s*(\d+(?:\.\d+)?)(%)?/.exec(this.host.getAttribute(side) ?? '') ?? [];
      return amount ? `${side}: ${amount}${percent ?? 'px'};` : '';
    });
    this.setStyle(styleFor(video?.info.size ?? EMPTY_SIZE, lengths.join('')));
    if (poster) this.poster.src = poster;
    else this.poster.removeAttribute('src');

    this.video = video;
    if (!video || poster) return void this.display.clear();
    this.followObjectFit();
    video.addTarget(this.display);
  }

  /** Where the page asks for nothing, an AlphaPlayer gift sits as its config says. */
  private followObjectFit(): void {
    const { objectFit, objectPosition } = getComputedStyle(this.host);
    const shares = /^(-?[\d.]+)% (-?[\d.]+)%$/.exec(objectPosition);
    const position: Point = shares ? [Number(shares[1]) / 100, Number(shares[2]) / 100] : CENTRE;
    const asked = { fit: FITS.find((fit) => fit === objectFit) ?? 'contain', align: position };
    const isDefault = asked.fit === 'contain' && sameNumbers(position, CENTRE);
    const { fit, align } = (isDefault && this.video?.info.framing) || asked;
    const { params } = this.display;
    if (fit !== params.fit || !sameNumbers(align, params.align)) this.display.set({ fit, align });
  }
}
