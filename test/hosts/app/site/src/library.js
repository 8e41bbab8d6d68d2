// Named one by one, so that a bundler drops all the rest.
export {
  Camera,
  capture,
  captureBlob,
  createContext,
  Display,
  FrameSource,
  H265Source,
  Movie,
  MovieWriter,
  Picture,
  Scene,
} from 'framepipe';
export { colorInvert } from 'framepipe/filters';
export { AlphaVideo, defineAlphaVideo, GiftPlayer } from 'framepipe/player';
