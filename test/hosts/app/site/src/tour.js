// One use of each part of the library that leans on its host or loads more code.

const bytesOf = async (name) => new Uint8Array(await (await fetch(`/media/${name}`)).arrayBuffer());

function playToEnd(video) {
  return new Promise((resolve, reject) =>
    video.on('ended', resolve).on('error', reject).play().catch(reject),
  );
}

function stepsOf(library, canvas) {
  const { AlphaVideo, capture, colorInvert, Display, Movie, Picture } = library;
  const pixelsOf = async (node) => {
    const { width, height, data } = await capture(node, { premultiplied: true });
    return { width, height, data };
  };

  async function gift(name, options) {
    const video = await AlphaVideo.open(`/media/${name}`, options);
    if (options?.context) video.pipe(new Display(canvas));
    await playToEnd(video);
    return { decoder: video.decoder, ...(await pixelsOf(video)) };
  }

  return {
    h264: () => gift('h264.mp4'),
    // This one stays on the page.
    h265: () => gift('h265.mp4', { context: library.createContext({ canvas }) }),
    bytesInElement: () => gift('h264.mp4', { decoder: 'element' }),
    svg: async () => pixelsOf(await Picture.load('/media/picture.svg')),
    commentedJson: () => gift('bare.mp4', { metadata: '/media/bare.json' }),

    async vp9Alpha() {
      const movie = await Movie.open('/media/alpha.webm');
      return { decoder: movie.decoder, ...(await pixelsOf(movie)) };
    },

    async yuvOnCanvas() {
      const other = globalThis.document?.createElement('canvas') ?? new OffscreenCanvas(1, 1);
      Object.assign(other, { width: 64, height: 48 });
      const source = new library.FrameSource();
      const display = source.pipe(colorInvert()).pipe(new Display(other));
      source.push(await bytesOf('picture.yuv'), { format: 'I420', codedWidth: 64, codedHeight: 48 });
      await new Promise((resolve) => display.once('frame', resolve));
      const copy = new OffscreenCanvas(64, 48).getContext('2d');
      copy.drawImage(other, 0, 0);
      return { width: 64, height: 48, data: copy.getImageData(0, 0, 64, 48).data };
    },

    async pictureFile() {
      const picture = await Picture.load('/media/picture.png');
      return pixelsOf(await Picture.load(await library.captureBlob(picture.pipe(colorInvert()))));
    },

    async h265Stream() {
      const source = new library.H265Source();
      const failure = new Promise((_, reject) => source.on('error', reject));
      source.push(await bytesOf('picture.hevc'));
      await Promise.race([failure, source.flush()]);
      return pixelsOf(source);
    },

    async giftWithText() {
      const scene = new library.Scene({ width: 48, height: 32 });
      const player = new library.GiftPlayer(scene, { end: 'hold', loadTimeout: 300, stallTimeout: 300 });
      const { outcome } = await player.play('/media/slot.mp4', { slots: { slot: 'MW' }, slotTimeout: 300 });
      return { outcome, ...(await pixelsOf(scene)) };
    },

    async transcode() {
      const movie = await Movie.open('/media/sound.mp4');
      // With a bitrate the sound is encoded, and not copied.
      const blob = await movie
        .pipe(colorInvert())
        .pipe(new library.MovieWriter({ audioBitrate: 96_000 }))
        .transcode(movie);
      return { file: new Uint8Array(await blob.arrayBuffer()) };
    },

    async camera() {
      const camera = await library.Camera.open({ size: [160, 120] });
      const { width } = await capture(camera);
      camera.dispose();
      return { width };
    },

    async element() {
      if (!globalThis.document) return {};
      library.defineAlphaVideo();
      const element = document.body.appendChild(document.createElement('alpha-video'));
      await new Promise((resolve, reject) => {
        element.onended = resolve;
        element.onerror = () => reject(element.error);
        Object.assign(element, { src: '/media/h264.mp4', autoplay: true });
      });
      return {};
    },
  };
}

/** Each step's result, or its error's code and message. */
export async function tour(library, canvas) {
  const results = { isSecureContext };
  for (const [name, step] of Object.entries(stepsOf(library, canvas)))
    results[name] = await step().catch(({ code, message }) => ({ code, message }));
  return results;
}
