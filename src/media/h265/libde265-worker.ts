// The worker of the second decoder. The application's bundler puts the optional peer into it, if that is installed.
import { importPeer } from '#libde265';
import { Libde265Decoder } from './libde265-decoder.js';
import { serve, type StartDecoder } from './serve.js';

async function load(): Promise<StartDecoder> {
  const initialize = (await importPeer())?.default;
  if (typeof initialize !== 'function') throw new Error('It is not installed.');
  const library = await initialize();
  return (_, allocate) => new Libde265Decoder(library, allocate);
}

serve(load());
