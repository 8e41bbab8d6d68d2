import { absoluteUrl } from '../../base/url.js';
import type { AlphaVideoOptions } from '../alpha-video-options.js';

/** A change to any of these loads the source again. */
export const FILE_ATTRIBUTES = ['src', 'metadata', 'alpha-side', 'format', 'straight', 'crossorigin'];

/** The values are checked when the video opens. */
export function optionsOf(element: HTMLElement): AlphaVideoOptions {
  const keyword = (name: string): string | undefined =>
    element.getAttribute(name)?.trim().toLowerCase() || undefined;
  const withCredentials = keyword('crossorigin') === 'use-credentials';
  return {
    metadata: element.getAttribute('metadata') || undefined,
    alphaSide: keyword('alpha-side') as AlphaVideoOptions['alphaSide'],
    format: keyword('format') as AlphaVideoOptions['format'],
    premultiplied: element.hasAttribute('straight') ? false : undefined,
    fetch: withCredentials ? (url, init) => fetch(url, { ...init, credentials: 'include' }) : undefined,
  };
}

/** Servers import this module too, and have no elements. */
const Base = /* @__PURE__ */ (() => globalThis.HTMLElement ?? Object)();

/** The properties that only stand for attributes. */
export abstract class Reflecting extends Base {
  get src(): string {
    return this.urlIn('src');
  }

  set src(url: string) {
    this.setAttribute('src', url);
  }

  get poster(): string {
    return this.urlIn('poster');
  }

  set poster(url: string) {
    this.setAttribute('poster', url);
  }

  get preload(): 'none' | 'auto' {
    return this.getAttribute('preload')?.toLowerCase() === 'none' ? 'none' : 'auto';
  }

  set preload(preload: string) {
    this.setAttribute('preload', preload);
  }

  get width(): number {
    return parseInt(this.getAttribute('width')!) || 0;
  }

  set width(width: number) {
    this.setAttribute('width', String(width));
  }

  get height(): number {
    return parseInt(this.getAttribute('height')!) || 0;
  }

  set height(height: number) {
    this.setAttribute('height', String(height));
  }

  get autoplay(): boolean {
    return this.hasAttribute('autoplay');
  }

  set autoplay(on: boolean) {
    this.toggleAttribute('autoplay', !!on);
  }

  get loop(): boolean {
    return this.hasAttribute('loop');
  }

  set loop(on: boolean) {
    this.toggleAttribute('loop', !!on);
  }

  /** For a viewer who prefers reduced motion, `autoplay` shows a still. */
  get respectReducedMotion(): boolean {
    return this.hasAttribute('respect-reduced-motion');
  }

  set respectReducedMotion(on: boolean) {
    this.toggleAttribute('respect-reduced-motion', !!on);
  }

  private urlIn(name: string): string {
    const url = this.getAttribute(name)?.trim() ?? '';
    return url && absoluteUrl(url, this.baseURI);
  }
}
