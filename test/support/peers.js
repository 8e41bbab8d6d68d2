/** Sends a track through a call to this same page. `arrived` gives the track at the far end. */
export async function connectPeers(track) {
  const [near, far] = [new RTCPeerConnection(), new RTCPeerConnection()];
  const arrived = new Promise((resolve) => (far.ontrack = (event) => resolve(event.track)));
  near.onicecandidate = ({ candidate }) => far.addIceCandidate(candidate);
  far.onicecandidate = ({ candidate }) => near.addIceCandidate(candidate);
  near.addTrack(track);
  await near.setLocalDescription();
  await far.setRemoteDescription(near.localDescription);
  await far.setLocalDescription();
  await near.setRemoteDescription(far.localDescription);
  return { far, arrived, close: () => [near, far].forEach((peer) => peer.close()) };
}
