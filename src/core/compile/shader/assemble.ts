import { NO_PERSPECTIVE, type ProgramSource, type ShaderKind } from '../../gpu/program.js';
import { MAX_VARYINGS } from '../plan/budget.js';
import { stagesOf, type Draw, type PlanOptions } from '../plan/plan.js';
import type { Geometry, Layer } from '../../recipe/recipe.js';
import { SourceText } from './source-text.js';
import { carriedType, StageWriter } from './stage-writer.js';

export type Shader = ProgramSource & Pick<StageWriter, 'packer' | 'samplings'>;

/** A layer of an `rgba32ui` image, each of whose texels is made from several of the stage's pixels. */
export interface GatheringLayer extends Layer {
  /** Writes the fragment shader, up to the last brace of `main`. */
  readonly gather?: (writer: StageWriter, isSoftware: boolean) => string;
}

export const gatherOf = ({ layer }: Draw): GatheringLayer['gather'] => (layer as GatheringLayer).gather;

// A flat draw needs no perspective correction, which costs a software rasteriser a twentieth of a frame.
const HEADER = `#version 300 es
#ifdef GL_${NO_PERSPECTIVE}
#extension GL_${NO_PERSPECTIVE} : enable
#define fp_affine noperspective
#else
#define fp_affine
#endif
precision highp float;
precision highp int;
precision highp sampler2D;`;

/** Writes the two shaders of a draw. The text depends on the draw's structure alone, never on a number. */
export function assemble(draw: Draw, options: PlanOptions, isSoftware: boolean): Shader {
  const { geometry, backdrop } = draw.root.stage;
  const sources = { vertex: new SourceText(), fragment: new SourceText() };
  const writer = new StageWriter(draw, options, sources.fragment);
  const visible = writer.packer.vectors([4], (state) => state.visible)[0]!;
  const gather = gatherOf(draw);
  const fragmentText = (gather ?? fragmentOf)(writer, isSoftware);
  writer.source = sources.vertex;
  const vertexText = vertexOf(writer, visible);

  const varyings = [...writer.coordinates.varyings.values()];
  // GL's own count too: one vector for gl_FragCoord, and one for gl_PointSize and gl_FrontFacing beside `carried`.
  const taken =
    varyings.length +
    Number(fragmentText.includes('gl_FragCoord')) +
    (geometry ? 1 + (geometry.carries ?? 1) : 0);
  const isAffine = !geometry || geometry.onlyMasks;
  const spare = isSoftware && (!geometry || geometry.primitive === 'triangles') ? MAX_VARYINGS - taken : 0;
  const { vertex, fragment, flats } = writer.packer.link(vertexText, fragmentText, Math.max(spare, 0));
  const finish = (direction: 'in' | 'out', ...text: string[]): string =>
    [
      HEADER,
      writer.packer.declaration,
      ...varyings.map(({ name }) => `${isAffine ? 'fp_affine ' : ''}${direction} vec2 ${name};`),
      ...flats.map(([name]) => `flat ${direction} vec4 ${name};`),
      geometry ? `${direction} ${carriedType(geometry)} fp_carried;` : '',
      ...text,
      '}',
    ].join('\n');
  const filters = stagesOf(draw.root).map((stage) => stage.name);
  return {
    vertex: finish('out', vertex, ...flats.map(([name, value]) => `${name} = ${value};`)),
    fragment: finish('in', `out ${gather ? 'u' : ''}vec4 fp_color;`, fragment),
    samplers: draw.taps.length + Number(!!backdrop),
    packer: writer.packer,
    samplings: writer.samplings,
    explainFailure: explainerOf(sources, filters),
  };
}

/** The shader's text up to the last brace of `main`. */
function fragmentOf(writer: StageWriter): string {
  const color = writer.evaluate(writer.draw.root);
  return [writer.source.text, 'void main() {', ...writer.statements, `fp_color = ${color};`].join('\n');
}

/** The same, so that the flat varyings can follow. */
function vertexOf(writer: StageWriter, visible: string): string {
  const { geometry } = writer.draw.root.stage;
  const placement = geometry ? placeGeometry(writer, geometry, visible) : placeTriangle(visible);
  return [writer.source.text, 'void main() {', placement, ...writer.coordinates.assignments()].join('\n');
}

/** One triangle that covers the viewport. */
function placeTriangle(visible: string): string {
  return `vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
vec2 uv = ${visible}.xy + corner * ${visible}.zw;`;
}

function placeGeometry(writer: StageWriter, geometry: Geometry, visible: string): string {
  const position = writer.declare(
    writer.draw.root,
    'vec4',
    'vertex GLSL',
    geometry.glsl,
    [
      ['inout vec2', 'uv', 'uv'],
      [`inout ${carriedType(geometry)}`, 'carried', 'carried'],
    ],
    geometry.helpers,
  );
  return `vec2 uv = vec2(0.0);
${carriedType(geometry)} carried${geometry.carries ? '' : ' = vec4(0.0)'};
gl_PointSize = 1.0;
vec4 position = ${position};
gl_Position = vec4((position.xy - ${visible}.xy * position.w) / ${visible}.zw * 2.0 - position.w, position.zw);
fp_carried = carried;`;
}

/** A closure of its own: a program outlives the graph that it was made for, and must not keep that alive. */
function explainerOf(
  sources: Record<ShaderKind, SourceText>,
  filters: readonly string[],
): Shader['explainFailure'] {
  return (kind, log) => sources[kind].explain(log, filters);
}
