import { disposedError, FramepipeError } from '../../base/errors.js';
import { defaultsOf, withChanges } from '../../base/params.js';
import { contextOf, type Description, type SourceOptions } from '../../core/index.js';
import { loading } from '../../readback/loading.js';
import { FontFiles } from './font-files.js';
import { checkFamilies, familiesOf, fontOf, loadPageFonts, platformOf, rulerFor } from './fonts.js';
import { layOut } from './layout.js';
import { TEXT_PARAMS, type TextParams, type TextStyleOptions } from './options.js';
import { checkColors } from './paint.js';
import { PaintedText } from './painted-text.js';

const MAX_TEXT_LENGTH = 20_000;

/** For {@link TextSource.set}. */
export interface TextOptions extends TextStyleOptions {
  /** It is never read as markup. */
  text?: string;
}

/** For a {@link TextSource}. */
export interface TextSourceOptions extends TextOptions, SourceOptions {}

/** Settings, with a hold on their font files. */
interface Setting {
  readonly params: TextParams;
  readonly files: FontFiles;
}

/** Text as a picture, of the size that it needs unless it is given a box. */
export class TextSource extends PaintedText {
  /** @internal */
  static readonly presetKind: string = 'TextSource';
  private shown?: Setting;
  /** What is to be shown once its fonts have loaded. */
  private wanted?: Setting;
  private fontError?: FramepipeError;
  private settled = Promise.resolve();
  /** Ends the wait for `wanted`. */
  private settle?: (error?: FramepipeError) => void;

  constructor(options?: TextSourceOptions);
  /** @internal `repertoire` is text that may come later, whose fonts are loaded now. */
  constructor(options: TextSourceOptions, name: string, repertoire: string);
  constructor(
    options: TextSourceOptions = {},
    name = 'TextSource',
    private readonly repertoire = '',
  ) {
    const { context, ...settings } = Object(options) as TextSourceOptions;
    super(name, { context: contextOf({ context }) });
    try {
      this.change(typeof options === 'object' ? settings : options);
    } catch (error) {
      super.dispose();
      throw error;
    }
  }

  /** Frozen: change them with `set`. */
  get params(): TextParams {
    return (this.wanted ?? this.shown)?.params ?? defaultsOf(TEXT_PARAMS);
  }

  /** Resolves once its fonts have loaded, and it has its picture and size. Captures and transcodes wait for it. */
  get ready(): Promise<void> {
    return this.settled;
  }

  /**
   * Changes some settings, or throws and changes none. `undefined` restores a default. The old text stays on show
   * until new fonts have loaded, and for good if they fail.
   */
  set(changes: TextOptions): this {
    this.checkUsable();
    this.change(changes);
    return this;
  }

  override dispose(): void {
    super.dispose();
    this.settle?.(disposedError(this.name));
    this.wanted?.files.release();
    this.shown?.files.release();
  }

  /** @internal */
  protected override describe(): Description {
    return this.shown || !this.fontError ? super.describe() : { error: this.fontError };
  }

  private change(changes: unknown): void {
    const { name, context } = this;
    const params = withChanges(name, TEXT_PARAMS, this.params, changes, 'INVALID_ARGUMENT');
    if (params.text.length > MAX_TEXT_LENGTH)
      throw new FramepipeError(
        'TOO_LARGE',
        `${name}'s text has ${params.text.length} characters. Use at most ${MAX_TEXT_LENGTH}.`,
      );
    const platform = platformOf(context);
    checkColors(name, params, rulerFor(platform));

    const setting = { params, files: new FontFiles(name, params.fonts, context) };
    const overtaken = this.wanted;
    try {
      const names = familiesOf(params);
      const text = params.text + this.repertoire;
      if (!names.some((family) => setting.files.aliasOf(family))) checkFamilies(name, platform, names, text);
      const font = fontOf(
        params,
        names.map((family) => setting.files.aliasOf(family) ?? family),
      );
      const loads = [setting.files.loading, loadPageFonts(name, platform, font, text)].filter(
        (load) => !!load,
      );
      if (loads.length) this.showAfter(Promise.all(loads), setting, font);
      else this.showNow(setting, font);
    } catch (error) {
      setting.files.release();
      throw error;
    }
    overtaken?.files.release();
  }

  private showNow(setting: Setting, font: string): void {
    const { shown, wanted } = this;
    const layout = layOut(setting.params, font, rulerFor(platformOf(this.context), font));
    // A listener for `resize` sees the new settings.
    [this.shown, this.wanted] = [setting, undefined];
    try {
      this.show(layout);
    } catch (error) {
      [this.shown, this.wanted] = [shown, wanted];
      throw error;
    }
    shown?.files.release();
    if (this.wanted) return;
    if (this.settle) this.settle();
    else this.settled = Promise.resolve();
  }

  private showAfter(fonts: Promise<unknown>, setting: Setting, font: string): void {
    this.wanted = setting;
    if (!this.settle) this.startWaiting();
    const isDue = (): boolean => this.wanted === setting && !this.disposed;
    fonts
      .then(() => isDue() && this.showNow(setting, font))
      .catch((error: FramepipeError) => isDue() && this.fail(error));
  }

  private startWaiting(): void {
    this.settled = new Promise((resolve, reject) => {
      this.settle = (error) => {
        this.settle = undefined;
        loading.delete(this);
        if (error) reject(error);
        else resolve();
      };
    });
    this.settled.catch(() => {});
    loading.set(this, this.settled);
  }

  /** With nothing to go back to, it keeps its settings, so that `set` can mend them. */
  private fail(error: FramepipeError): void {
    this.wanted!.files.release();
    if (this.shown) this.wanted = undefined;
    this.fontError = error;
    this.invalidateStructure();
    this.settle!(error);
    this.context.report(error);
  }
}
