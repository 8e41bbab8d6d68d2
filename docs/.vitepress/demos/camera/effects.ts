import { defineFilter, type Camera, type GraphNode, type Picture } from 'framepipe';
import * as filters from 'framepipe/filters';
import {
  beauty,
  faceModel,
  faceSticker,
  personMask,
  personModel,
  trackFaces,
  type MediaPipeOptions,
} from 'framepipe/vision';
import { withBase } from 'vitepress';
import { STICKERS, type StickerName } from './stickers.js';

export const LOOKS = {
  None: undefined,
  Sepia: () => filters.sepia(),
  Grain: () => filters.grain({ amount: 0.1 }),
  Bloom: () => filters.bloom({ grow: false }),
  Toon: () => filters.toon(),
  Halftone: () => filters.halftone(),
  Pixellate: () => filters.pixellate({ fractionalWidthOfAPixel: 0.02 }),
};

export const BACKGROUNDS = ['As it is', 'Blur', 'Replace', 'Green screen'] as const;

export const BEAUTY = {
  smoothing: 'Smooth skin',
  brightening: 'Brighten skin',
  lipstick: 'Lip colour',
  blush: 'Blush',
  slimming: 'Slimmer jaw',
  eyeEnlargement: 'Larger eyes',
};

export interface Settings {
  background: (typeof BACKGROUNDS)[number];
  blur: number;
  tolerance: number;
  beauty: Record<keyof typeof BEAUTY, number>;
  sticker: StickerName | 'None';
  look: keyof typeof LOOKS;
}

export const initialSettings = (): Settings => ({
  background: 'As it is',
  blur: 16,
  tolerance: 0.6,
  beauty: { smoothing: 0, brightening: 0, lipstick: 0, blush: 0, slimming: 0, eyeEnlargement: 0 },
  sticker: 'None',
  look: 'None',
});

/** The site has its own copy of MediaPipe. Nothing of it is fetched until an effect needs it. */
const served = (model: string): MediaPipeOptions => ({
  runtime: withBase('/mediapipe/tasks-vision'),
  model: withBase(`/mediapipe/${model}`),
});

// The subject is input 0, so the result has the camera's size, and a photo the sensor's.
const inFrontOf = defineFilter({
  name: 'inFrontOf',
  inputs: { subject: {}, backdrop: {} },
  alpha: 'premultiplied',
  glsl: 'return subject + backdrop * (1.0 - subject.a);',
});

/** Background, beauty, sticker and look, in that order. A model rests while its filters lead nowhere or are bypassed. */
export class Effects {
  readonly key = filters.greenScreen();
  private readonly models = {
    person: personModel(served('selfie_segmentation/selfie_segmentation_landscape.tflite')),
    face: faceModel(served('face_mesh/face_mesh_solution_packed_assets.data')),
  };
  private readonly blur = filters.backgroundBlur();
  private readonly replace = filters.replaceBackground();
  private readonly staged = this.key.pipe(inFrontOf(), 0);
  private readonly cover = filters.crop().addTarget(this.staged, 1);
  private readonly beauty = beauty();
  private readonly sticker = this.beauty.pipe(faceSticker(), 0);
  private readonly looks = new Map<Settings['look'], GraphNode | undefined>();
  private readonly readers: readonly GraphNode[];

  constructor(
    source: GraphNode,
    private readonly stickers: Record<StickerName, Picture>,
  ) {
    const mask = personMask(source, this.models.person).addTarget(this.blur, 1).addTarget(this.replace, 1);
    const faces = trackFaces(source, this.models.face).addTarget(this.beauty, 1).addTarget(this.sticker, 1);
    this.readers = [mask, faces, this.blur, this.replace, this.key];
  }

  /** Gives the last node. Piping replaces what fed an input, so the graph changes between two frames, even while recording. */
  wire(source: Camera | Picture, backdrop: Picture, settings: Settings): GraphNode {
    const { background, sticker, look } = settings;
    for (const reader of this.readers) source.pipe(reader, 0);
    backdrop.addTarget(this.replace, 2).addTarget(this.cover);
    const wider = source.width / source.height / (backdrop.width / backdrop.height);
    const [width, height] = [Math.min(1, wider), Math.min(1, 1 / wider)];
    this.cover.set({ cropRegion: [(1 - width) / 2, (1 - height) / 2, width, height] });
    this.blur.set({ blurRadiusInPixels: settings.blur });
    this.key.set({ tolerance: settings.tolerance });

    const behind = {
      'As it is': source,
      Blur: this.blur,
      Replace: this.replace,
      'Green screen': this.staged,
    };
    behind[background].pipe(this.beauty, 0);
    this.beauty.set({ ...settings.beauty, bypass: !Object.values(settings.beauty).some(Boolean) });
    if (sticker === 'None') this.sticker.set({ bypass: true });
    else this.stickers[sticker].pipe(this.sticker, 2).set({ ...STICKERS[sticker].place, bypass: false });

    if (!this.looks.has(look)) this.looks.set(look, LOOKS[look]?.());
    const filter = this.looks.get(look);
    return filter ? this.sticker.pipe(filter) : this.sticker;
  }

  /** Resolves once the models that these settings need have started. */
  async load({ background }: Settings): Promise<void> {
    await Promise.all([
      (background === 'Blur' || background === 'Replace') && this.models.person.load(),
      !(this.beauty.params.bypass && this.sticker.params.bypass) && this.models.face.load(),
    ]);
  }

  dispose(): void {
    for (const model of Object.values(this.models)) model.dispose();
  }
}
