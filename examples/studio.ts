import { Display, MovieWriter, Scene, Transition } from 'framepipe';
import type { GraphNode } from 'framepipe';

const size = { width: 1280, height: 720 };

/** Two scenes, a preview and a program, which is recorded from the start. */
export async function openStudio(
  sources: { host: GraphNode; slides: GraphNode },
  canvases: Record<'preview' | 'program', HTMLCanvasElement>,
) {
  const talk = new Scene(size);
  talk.add(sources.host, { ...size, fit: 'cover' });

  const demo = new Scene({ ...size, background: [0, 0, 0] });
  demo.add(sources.slides, { ...size, fit: 'contain' });
  const corner = { x: 1256, y: 696, anchor: [1, 1] } as const;
  demo.add(talk, { ...corner, width: 320, cornerRadius: 16 }); // scenes nest

  const preview = demo.pipe(new Transition(size));
  const program = talk.pipe(new Transition(size));
  preview.pipe(new Display(canvases.preview));
  program.pipe(new Display(canvases.program));

  const writer = program.pipe(new MovieWriter());
  await writer.start();

  return {
    scenes: { talk, demo },
    cue: (scene: Scene) => scene.pipe(preview), // piping in is a cut
    take: () => program.switchTo(preview.current!, { duration: 0.5 }),
    finish: () => writer.finish(),
  };
}
