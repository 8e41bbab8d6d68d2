import {
  Display,
  Mixer,
  MovieWriter,
  Scene,
  StreamSink,
  Transition,
} from 'framepipe';
import type { GraphNode, MixerInput } from 'framepipe';
import { broadcast } from './whip.js';

const size = { width: 1280, height: 720 };

/** Two scenes, a mixer, a preview and a program, which is recorded from the start. */
export async function openStudio(
  sources: {
    host: GraphNode;
    slides: GraphNode;
    microphone: MixerInput;
    music: MixerInput;
  },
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

  const mixer = new Mixer();
  const channels = {
    microphone: mixer.add(sources.microphone), // never heard locally
    music: mixer.add(sources.music, {
      volume: 0.3,
      transition: program,
      scene: demo,
    }), // fades with its scene
  };

  const writer = program.pipe(new MovieWriter({ audio: mixer }));
  await writer.start();

  return {
    scenes: { talk, demo },
    channels,
    cue: (scene: Scene) => scene.pipe(preview), // piping in is a cut
    take: () => program.switchTo(preview.current!, { duration: 0.5 }),
    async goLive(url: string, token?: string) {
      const sink = program.pipe(new StreamSink({ frameRate: 30 })); // a still scene stays on the air
      const end = await broadcast(
        url,
        [sink.track, mixer.audioTrack],
        token,
      ).catch((error) => {
        sink.dispose();
        throw error;
      });
      return () => end().finally(() => sink.dispose());
    },
    finish: () => writer.finish(),
  };
}
