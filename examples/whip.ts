/** Sends tracks to a WHIP server, and resolves with a function that ends the broadcast. */
export async function broadcast(
  url: string,
  tracks: MediaStreamTrack[],
  token?: string,
) {
  const peer = new RTCPeerConnection();
  const streams = [new MediaStream(tracks)];
  for (const track of tracks)
    peer.addTransceiver(track, { direction: 'sendonly', streams });
  await peer.setLocalDescription();

  const authorization: HeadersInit = token
    ? { Authorization: `Bearer ${token}` }
    : {};
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'Content-Type': 'application/sdp', ...authorization },
      body: peer.localDescription!.sdp,
    });
    if (response.status !== 201)
      throw new Error(`${url} answered ${response.status}.`);
    await peer.setRemoteDescription({
      type: 'answer',
      sdp: await response.text(),
    });
    await new Promise<void>((resolve, reject) => {
      peer.onconnectionstatechange = () => {
        if (peer.connectionState === 'connected') resolve();
        if (peer.connectionState === 'failed')
          reject(new Error(`No media gets through to ${url}.`));
      };
    });
    const session = new URL(
      response.headers.get('Location') ?? '',
      response.url,
    );
    return async () => {
      await fetch(session, {
        method: 'DELETE',
        headers: authorization,
      }).finally(() => peer.close());
    };
  } catch (error) {
    peer.close();
    throw error;
  }
}
