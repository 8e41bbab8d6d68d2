import { Camera, StreamSink } from 'framepipe';
import { greenScreen, sepia, skinSmoothing } from 'framepipe/filters';
import { connectPeers } from '../../test/support/peers.js';

const LOOKS = [skinSmoothing, greenScreen, sepia];

/** The browser's made-up camera, filtered and sent through WebRTC to this same page. */
export async function startCall(context) {
  const camera = await Camera.open({ context, size: [160, 120], frameRate: 5 });
  const sink = new StreamSink();
  let turn = 0;
  let look;
  function swapFilter() {
    look?.dispose();
    look = camera.pipe(LOOKS[turn++ % LOOKS.length]());
    look.pipe(sink);
  }
  swapFilter();
  const { far, close } = await connectPeers(sink.track);
  return {
    swapFilter,
    async tally() {
      const received = [...(await far.getStats()).values()].find(({ type }) => type === 'inbound-rtp');
      return { callFrames: received?.framesDecoded ?? 0 };
    },
    dispose() {
      close();
      for (const node of [camera, look, sink]) node.dispose();
    },
  };
}
