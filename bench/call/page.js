import { BackgroundProcessor } from '@livekit/track-processors';
import { GaussianBlurBackgroundProcessor } from '@twilio/video-processors';
import { createTrackProcessor } from 'framepipe';
import { LocalVideoTrack } from 'livekit-client';
import Twilio from 'twilio-video';
import { clipOf } from '../../test/vision/clip.js';
import { blur, copy, MODEL, retouch } from './blur.js';

let ours;

async function inLiveKit(camera, processor) {
  const local = new LocalVideoTrack(camera, undefined, true);
  await local.setProcessor(processor);
  return local.mediaStreamTrack;
}

async function framepipe(camera, build, options) {
  ours = createTrackProcessor(build, options);
  await ours.preload();
  return inLiveKit(camera, ours);
}

/** Each gives the track that it would send. */
const CONTENDERS = {
  'Framepipe, in a worker': (camera) =>
    framepipe(camera, blur, {
      worker: () => new Worker(new URL('./blur-worker.js', import.meta.url), { type: 'module' }),
    }),
  'Framepipe, on the page': (camera) => framepipe(camera, blur),
  '@livekit/track-processors': (camera) =>
    inLiveKit(
      camera,
      BackgroundProcessor({
        mode: 'background-blur',
        segmenterOptions: { delegate: 'CPU' },
        assetPaths: { tasksVisionFileSet: '/livekit-wasm', modelAssetPath: MODEL },
      }),
    ),
  async '@twilio/video-processors'(camera) {
    const processor = new GaussianBlurBackgroundProcessor({ assetsPath: '/twilio' });
    await processor.loadModel();
    const local = new Twilio.LocalVideoTrack(camera);
    // It processes only while it is published or attached. The element stays off the page.
    local.attach();
    local.addProcessor(processor, {
      inputFrameBufferType: 'videoframe',
      outputFrameBufferContextType: 'bitmaprenderer',
    });
    return local.processedTrack;
  },
  'Framepipe, `beauty` in place of blur': (camera) => framepipe(camera, retouch),
  'One copy and the model': (camera) => framepipe(camera, copy),
  'The camera alone': (camera) => camera,
};

const counter = new Worker(new URL('./counter.js', import.meta.url), { type: 'module' });

window.bench = {
  names: Object.keys(CONTENDERS),
  /** One turn of the sitter's sway, as JPEGs in base64. */
  async film() {
    const clip = await clipOf('astronaut');
    const frames = [];
    for (let index = 0; index < 90; index++) {
      const file = await clip.frame(index).convertToBlob({ type: 'image/jpeg', quality: 0.95 });
      frames.push((await file.bytes()).toBase64());
    }
    return frames;
  },
  async start(name) {
    const stream = await navigator.mediaDevices.getUserMedia({
      video: { width: 1280, height: 720, frameRate: 30 },
    });
    const track = await CONTENDERS[name](stream.getVideoTracks()[0]);
    const { readable } = new MediaStreamTrackProcessor({ track, maxBufferSize: 4 });
    counter.postMessage(readable, [readable]);
  },
  async counts() {
    counter.postMessage(null);
    const { data: sent } = await new Promise((resolve) => (counter.onmessage = resolve));
    const { framesIn = 0, framesOut = 0, models } = (await ours?.stats()) ?? {};
    return { sent, framesIn, framesOut, runs: models?.[0].runs ?? 0, seconds: performance.now() / 1e3 };
  },
};
