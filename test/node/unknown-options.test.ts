import * as fp from 'framepipe';
import * as filters from 'framepipe/filters';
import { createHeadlessContext } from 'framepipe/node';
import * as player from 'framepipe/player';
import { expect, test } from 'vitest';
import { ffmpeg } from '../support/ffmpeg.js';
import { giftMaker } from '../support/gifts.js';
import { setUp } from '../support/headless.js';
import { noise } from '../support/images.js';

const bogus = { bogus: true };
const refusal = { code: expect.stringMatching(/^INVALID_/), message: expect.stringContaining('bogus') };

test('each constructor and immediate call refuses an unknown option', async () => {
  const { context, feed } = await setUp();
  const [given, size] = [
    { context, ...bogus },
    { width: 4, height: 4 },
  ];
  const scene = new fp.Scene({ context, ...size });
  const sources = 'Clock FrameHistory FrameSource H265Source MaskSync Mixer TextSource TextureSource';
  const calls = {
    ...Object.fromEntries(sources.split(' ').map((name) => [name, () => new fp[name](given)])),
    Captions: () => new fp.Captions({ ...given, cues: [] }),
    createContext: () => fp.createContext(bogus),
    Scene: () => new fp.Scene({ ...given, ...size }),
    Transition: () => new fp.Transition({ ...given, ...size }),
    Timeline: () => new fp.Timeline({ ...given, ...size }),
    clip: () => new fp.Timeline({ context, ...size }).add(feed(), bogus),
    savePreset: () => fp.savePreset(scene, bogus),
    loadPreset: () => fp.loadPreset('{}', bogus),
    FrameSink: () => new fp.FrameSink(bogus),
    MovieWriter: () => new fp.MovieWriter(bogus),
    GiftPlayer: () => new player.GiftPlayer(scene, bogus),
    add: () => scene.add(feed(), bogus),
    sepia: () => filters.sepia(bogus),
    tableFromImage: () => filters.tableFromImage(noise(64, 8), bogus),
  };
  for (const [name, call] of Object.entries(calls))
    expect.soft(call, name).toThrow(expect.objectContaining(refusal));
});

test('each slow call rejects for an unknown option, and never throws', async () => {
  const { context, feed } = await setUp();
  const given = { context, ...bogus };
  const node = feed(noise(16, 16));
  const file = await giftMaker(ffmpeg).slotted({}, { frames: 2 });
  const movie = await fp.Movie.open(file, { context });
  const writer = () => movie.pipe(new fp.MovieWriter());
  const calls = {
    createHeadlessContext: () => createHeadlessContext(bogus),
    prepare: () => context.prepare(node, bogus),
    capture: () => fp.capture(node, bogus),
    captureBlob: () => fp.captureBlob(node, bogus),
    captureFrame: () => fp.captureFrame(node, bogus),
    measure: () => fp.measure(node.pipe(filters.averageColor()), bogus),
    pickKeyColor: () => filters.pickKeyColor(node, bogus),
    Picture: () => fp.Picture.load(noise(2, 2), given),
    Movie: () => fp.Movie.open(file, given),
    Sound: () => fp.Sound.open(file, given),
    LiveStream: () => fp.LiveStream.open(new ReadableStream(), given),
    Camera: () => fp.Camera.open(given),
    AlphaVideo: () => player.AlphaVideo.open(file, given),
    checkAsset: () => player.checkAsset(file, given),
    packAlphaVideo: () => player.packAlphaVideo([noise(16, 16)], given),
    seek: () => movie.seek(0, bogus),
    frames: () => movie.frames(bogus).next(),
    flush: () => new fp.H265Source({ context }).flush(bogus),
    addFrame: () => writer().addFrame(0, bogus),
    start: () => writer().start(bogus),
    transcode: () => writer().transcode(movie, bogus),
    finish: () => writer().finish(bogus),
    switchTo: () => new fp.Transition({ context, width: 4, height: 4 }).switchTo(node, bogus),
  };
  for (const [name, call] of Object.entries(calls))
    await expect.soft(call(), name).rejects.toMatchObject(refusal);
});
