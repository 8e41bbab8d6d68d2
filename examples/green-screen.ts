import { Camera, Display, Picture, Scene, StreamSink } from 'framepipe';
import { greenScreen, pickKeyColor, skinSmoothing } from 'framepipe/filters';

/** Sends the camera with a new backdrop. Call the result to stop. */
export async function joinCall(
  peer: RTCPeerConnection,
  preview: HTMLCanvasElement,
  backdropFile: Blob,
) {
  const backdrop = await Picture.load(backdropFile);
  const camera = await Camera.open({ facing: 'user', audio: true });
  const keyColor = await pickKeyColor(camera);
  const person = camera
    .pipe(greenScreen({ keyColor, choke: 1, feather: 1 }))
    .pipe(skinSmoothing());

  const size = { width: 1280, height: 720 };
  const scene = new Scene(size);
  scene.add(backdrop, { ...size, fit: 'cover' });
  scene.add(person, { ...size, fit: 'contain' });

  // Only the preview is mirrored, so the far end can read writing.
  const display = scene.pipe(new Display(preview, { mirror: true }));
  const sink = scene.pipe(new StreamSink());
  peer.addTrack(sink.track, sink.stream);
  if (camera.audioTrack) peer.addTrack(camera.audioTrack, sink.stream);

  return () => {
    for (const node of [sink, display, scene, camera, backdrop]) node.dispose();
  };
}
