export type { PcmBlock, SoundLevel } from '../media/sound/pcm.js';
export type { ChannelOptions, ChannelParams, TransitionLike } from './channel-params.js';
export type { Channel, FadeOptions } from './channel.js';
export type { MixerInput } from './mixer-input.js';
export { Mixer, type BlocksOptions, type MixerEvents } from './mixer.js';
export { Sound, type SoundEvents, type SoundInput, type SoundOptions } from './sound.js';
