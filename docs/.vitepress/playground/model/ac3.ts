/** Few browsers decode AC-3, which is usual in films and camcorders' files. Its decoder is 1 MB, so it waits for one. */
export async function loadAc3DecoderFor(file: Blob): Promise<void> {
  const { BlobSource, Input, MATROSKA, MP4, QTFF } = await import('mediabunny');
  const input = new Input({ source: new BlobSource(file), formats: [MP4, QTFF, MATROSKA] });
  try {
    const codec = await (await input.getPrimaryAudioTrack())?.getCodec();
    if (codec === 'ac3' || codec === 'eac3') (await import('@mediabunny/ac3')).registerAc3Decoder();
  } finally {
    input.dispose();
  }
}
