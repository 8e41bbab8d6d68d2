declare module 'gl' {
  export default function createGl(
    width: number,
    height: number,
    options: { createWebGL2Context: true },
  ): WebGL2RenderingContext | null;
}
