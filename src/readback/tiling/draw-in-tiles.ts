import { confine, sameNumbers, sizeOf, wholeRect, type Rect } from '../../base/geometry.js';
import {
  composite,
  createStage,
  Run,
  stored,
  storedIn,
  versionOf,
  type AnyRecipe,
  type Framebuffer,
  type Patch,
  type Recipe,
  type Renderer,
  type RenderFormat,
  type Stage,
} from '../../core/index.js';
import { areasFor, type Misfit } from './areas.js';
import { divide, type Planned } from './divide.js';
import { pagesFor, readingPages } from './pages.js';
import { rebuilt, substitute } from './substitute.js';
import { TileRun } from './tile-run.js';

/**
 * Draws `areas` of a root in tiles, and lends each to `use`. Where a tile needs more of some image than fits
 * in a texture, three remedies are tried in turn:
 * 1. A small pass that needs a large one, such as a sum or a step of a wide blur, is drawn first and held.
 * 2. Tiles are made smaller, as under a rotation.
 * 3. The large image is held in several textures: see `pages.ts`.
 */
export function drawInTiles(
  renderer: Renderer,
  current: Planned,
  areas: readonly Rect[],
  use: (tile: Patch) => void,
): void {
  const tiling = new Tiling(renderer, current);
  try {
    tiling.draw(areas, use);
  } finally {
    tiling.release();
  }
}

class Tiling {
  private readonly held: Framebuffer[] = [];
  private readonly limit: number;

  constructor(
    private readonly renderer: Renderer,
    private current: Planned,
  ) {
    this.limit = renderer.gpu.device.maxTextureSize;
  }

  draw(areas: readonly Rect[], use: (tile: Patch) => void): void {
    let tiles = divide(this.current, areas, this.limit, false);
    while ('read' in tiles) {
      const wasHeld = this.holdSmallPass();
      tiles = divide(this.current, areas, this.limit, !wasHeld);
      if (!wasHeld && 'read' in tiles) this.holdPages(tiles);
    }
    const { root, plan } = this.current;
    const { gpu } = this.renderer;
    for (const tile of tiles) Run.once(gpu, plan, root, use, () => new TileRun(gpu, plan, root, tile.areas));
  }

  release(): void {
    for (const framebuffer of this.held) framebuffer.release();
  }

  /** Holds the first pass that fits in a texture though what it needs does not. Returns whether there was one. */
  private holdSmallPass(): boolean {
    const { root, plan } = this.current;
    const small = [...plan.passes.keys()]
      .reverse()
      .find(
        (recipe) =>
          recipe !== root &&
          Math.max(...recipe.size) <= this.limit &&
          'read' in areasFor(plan, recipe, wholeRect(recipe.size), this.limit),
      );
    if (!small) return false;
    const [whole] = this.hold(small, [wholeRect(small.size)]);
    this.replace(small, whole!);
    return true;
  }

  private holdPages({ read, sampling }: Misfit): void {
    const reader = this.current.plan.recipes.find(
      (recipe) => recipe.kind === 'stage' && recipe.reads.includes(read),
    ) as Stage;
    const areas = pagesFor(reader, read, this.limit);
    const held = this.hold(read.recipe, areas.flat());
    this.replace(
      reader,
      readingPages(rebuilt(reader) as Stage, reader.reads.indexOf(read), sampling, { areas, held }),
    );
  }

  /** Draws each area of a recipe into one texture, and gives a stand-in for the recipe that holds just that. */
  private hold(recipe: Recipe, areas: readonly Rect[]): AnyRecipe[] {
    const { name, size, fullSize, content } = recipe as AnyRecipe;
    const tiles: Patch[] = [];
    try {
      drawInTiles(this.renderer, this.planned(recipe), areas, ({ framebuffer, area }) =>
        tiles.push({ framebuffer: framebuffer.retain(), area }),
      );
      return areas.map((area) => {
        const framebuffer = this.join(tiles, area);
        this.held.push(framebuffer);
        return stored({
          name,
          size,
          fullSize,
          content,
          provider: {
            version: versionOf(recipe),
            fetch: () => ({ framebuffer: framebuffer.retain(), area }),
          },
        });
      });
    } finally {
      for (const { framebuffer } of tiles) framebuffer.release();
    }
  }

  /** Copies the tiles that lie within `area` into one texture. */
  private join(tiles: readonly Patch[], area: Rect): Framebuffer {
    const within = tiles.filter((tile) => sameNumbers(confine(tile.area, area), tile.area));
    const layers = within.map(({ framebuffer, area: [x, y, width, height] }) => ({
      stage: createStage({ name: 'join', inputs: { tile: storedIn(framebuffer, 'tile', 'data') } }),
      at: [x - area[0], y - area[1], width, height] as const,
    }));
    const size = sizeOf(area);
    const format = within[0]!.framebuffer.texture.format as RenderFormat;
    const joined = composite({ name: 'join', size, fullSize: size, content: 'data', format, layers });
    const { gpu } = this.renderer;
    return Run.once(gpu, this.renderer.planFor([joined]), joined, ({ framebuffer }) => framebuffer.retain());
  }

  private replace(recipe: Recipe, replacement: AnyRecipe): void {
    this.current = this.planned(substitute(this.current.root, recipe, replacement));
  }

  private planned(root: Recipe): Planned {
    return { root, plan: this.renderer.planFor([root], true) };
  }
}
