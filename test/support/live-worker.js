// Plays the stream whose address it is sent, and answers with its first few frames.
import { FrameSink, LiveStream } from 'framepipe';

onmessage = async ({ data: url }) => {
  try {
    const stream = await LiveStream.open(url, { muted: true });
    stream.pipe(new FrameSink()).on('frame', (frame) => postMessage(frame));
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
