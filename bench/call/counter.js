// Stands for the encoder, off the page's thread: it takes each frame that is sent, and says how many there were.
let frames = 0;
const write = (frame) => (frames++, frame.close());
onmessage = ({ data }) => (data ? data.pipeTo(new WritableStream({ write })) : postMessage(frames));
