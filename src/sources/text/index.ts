export { Captions, type CaptionsOptions, type LoadCaptionsOptions, type Timed } from './captions.js';
export type { FontFile, TextParams, TextStyleOptions } from './options.js';
export { parseCaptions, type Cue } from './parse-captions.js';
export { TextSource, type TextOptions, type TextSourceOptions } from './text-source.js';
export type { FileInput } from '../../media/bytes/whole-file.js';
