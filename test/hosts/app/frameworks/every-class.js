import * as framepipe from 'framepipe';
import * as filters from 'framepipe/filters';
import * as player from 'framepipe/player';
import { isProxy, reactive, watch } from 'vue';

const { capture } = framepipe;

/**
 * Uses an object of each public class, with it and its options put through `reactive()` if `inVue`.
 * Gives what each one drew or did, and the classes that were left out.
 */
export async function useEveryClass(inVue) {
  const store = inVue ? reactive({ objects: [] }) : { objects: [] };
  const keep = (object) => store.objects[store.objects.push(object) - 1];
  const pixelsOf = async (node) => [...(await capture(node, keep({ size: [8, 8] }))).data];
  const next = (emitter, event) => new Promise((resolve) => emitter.once(event, resolve));
  const canvas = () => Object.assign(document.createElement('canvas'), { width: 8, height: 8 });
  const context = keep(framepipe.createContext());
  const options = (rest) => keep({ context, ...rest });
  const picture = keep(await framepipe.Picture.load('/media/picture.png', options()));
  const results = { picture: await pixelsOf(picture) };
  // A deep watcher walks all that Vue has wrapped.
  const stopWatching = inVue && watch(store, () => {});

  const source = keep(new framepipe.FrameSource(options()));
  const tint = source.pipe(keep(filters.monochrome(keep({ color: [0.2, 0.6, 0.9] }))));
  const display = tint.pipe(keep(new framepipe.Display(keep(canvas()))));
  const sink = tint.pipe(keep(new framepipe.FrameSink(keep({ format: 'I420', size: [8, 8] }))));
  const stream = tint.pipe(keep(new framepipe.StreamSink()));
  const history = tint.pipe(keep(new framepipe.FrameHistory(options())));
  const sync = keep(new framepipe.MaskSync(options()));
  tint.addTarget(sync, 0).addTarget(sync, 1);
  const target = keep({ receive: ({ framebuffer }) => void (target.held = framebuffer.retain()) });
  tint.addTarget(target);
  const outputs = [next(display, 'frame'), next(sink, 'frame')];
  for (const timestamp of [0, 1e5]) {
    source.push(keep(await capture(picture)), keep({ timestamp }));
    context.render();
  }
  const [, raw] = await Promise.all(outputs);
  tint.removeTarget(target);
  Object.assign(results, {
    filter: await pixelsOf(tint),
    raw: [...raw.data],
    stream: stream.track.readyState,
    history: await pixelsOf(history),
    sync: await pixelsOf(sync.image),
    framebuffer: await pixelsOf(target.held),
  });

  const textureSource = keep(new framepipe.TextureSource(options()));
  textureSource.push(keep(target.held.texture), keep({ width: 64, height: 48 }));
  results.texture = await pixelsOf(textureSource);

  const table = keep(filters.generateTable(([red, green, blue]) => [blue, red, green], 4));
  results.table = await pixelsOf(picture.pipe(filters.lut(keep({ table }))));

  const preset = keep(framepipe.savePreset(picture.pipe(filters.sepia())));
  const loaded = keep(framepipe.loadPreset(preset, options({ filters, assets: { input: picture } })));
  results.preset = await pixelsOf(loaded.output);

  const scene = keep(new framepipe.Scene(options({ width: 8, height: 8 })));
  const mesh = keep(
    new framepipe.Mesh(keep({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], uvs: [0, 0, 1, 0, 0, 1] })),
  );
  keep(scene.add(picture, keep({ width: 8, height: 8, mesh }))).set(keep({ opacity: 0.5 }));
  keep(scene.add(tint)).remove();
  results.scene = await pixelsOf(scene);

  const transition = keep(new framepipe.Transition(options({ width: 8, height: 8 })));
  await transition.switchTo(picture, keep({ type: 'cut' }));
  results.transition = [transition.current === picture, await pixelsOf(transition)];

  const movie = keep(await framepipe.Movie.open('/media/sound.mp4', options()));
  const file = await movie.pipe(keep(new framepipe.MovieWriter(keep({ audio: false })))).transcode(movie);
  results.movie = [await pixelsOf(movie), keep(await framepipe.Movie.open(keep(file), options())).frameCount];

  const element = Object.assign(document.createElement('video'), {
    src: '/media/still.mp4',
    muted: true,
    loop: true,
  });
  const videoSource = keep(new framepipe.VideoSource(keep(element), options()));
  await Promise.all([next(videoSource, 'frame'), element.play()]);
  results.videoSource = videoSource.width;

  const h265 = keep(new framepipe.H265Source(options()));
  h265.push(keep(await (await fetch('/media/picture.hevc')).arrayBuffer()));
  await h265.flush();
  results.h265 = await pixelsOf(h265);

  const camera = keep(await framepipe.Camera.open(options({ size: [160, 120] })));
  results.camera = (await capture(camera)).width;

  const live = keep(
    await framepipe.LiveStream.open(keep((await fetch('/media/picture.hevc')).body), options()),
  );
  results.live = live.width;

  const text = keep(new framepipe.TextSource(options({ text: 'MW' })));
  const captions = keep(new framepipe.Captions(options({ cues: [{ start: 0, end: 1, text: 'MW' }] })));
  const clock = picture.pipe(keep(new framepipe.Clock(options())));
  results.timed = [await pixelsOf(text), captions.duration, await pixelsOf(clock)];

  const sound = keep(await framepipe.Sound.open('/media/sound.mp4', options()));
  results.volume = keep(keep(new framepipe.Mixer(options())).add(sound, keep({ volume: 0.5 }))).params.volume;

  const timeline = keep(new framepipe.Timeline(options({ width: 8, height: 8, frameRate: 10 })));
  timeline.add(picture, keep({ duration: 1 }));
  await timeline.seek(0.5);
  results.timeline = await pixelsOf(timeline);

  const slots = keep({ slot: { text: 'MW' } });
  const video = keep(await player.AlphaVideo.open('/media/slot.mp4', options({ slots, slotTimeout: 300 })));
  results.alphaVideo = await pixelsOf(video);

  const gifts = keep(
    new player.GiftPlayer(scene, keep({ end: 'hold', loadTimeout: 300, stallTimeout: 300 })),
  );
  gifts.on('start', (gift) => (results.gift = keep(gift) === gifts.playing[0]));
  results.gifts = [(await gifts.play('/media/h265.mp4', keep({ loops: 1 }))).outcome, await pixelsOf(scene)];

  player.defineAlphaVideo();
  const tag = keep(Object.assign(document.createElement('alpha-video'), { src: '/media/slot.mp4', slots }));
  await tag.play();
  results.element = tag.videoWidth;
  results.error = keep(
    await framepipe.Picture.load('/media/bare.json', options()).catch((error) => error),
  ).code;

  const classes = Object.entries({ ...framepipe, ...filters, ...player }).filter(
    ([name, value]) => /^[A-Z]/.test(name) && value.prototype,
  );
  const unused = classes.filter(([, Class]) => !store.objects.some((object) => object instanceof Class));
  const instances = store.objects.filter((object) => Object.getPrototypeOf(object) !== Object.prototype);
  const wrapped = instances.filter(isProxy).map(({ constructor }) => constructor.name);
  if (stopWatching) stopWatching();
  for (const object of store.objects.toReversed()) object.dispose?.();
  return { results, unused: unused.map(([name]) => name), wrapped };
}
