import { argumentError, coded, type FramepipeError } from '../base/errors.js';
import { sharedContext, type Context } from '../core/index.js';
import { writerTo } from '../sinks/stream/track-writer.js';
import { framesIn } from '../sources/camera/track-frames.js';
import { EffectGraph, type BuildGraph } from './effect-graph.js';
import { failureOf, type Command, type Greeting, type Reply, type Request } from './messages.js';

function obey<Effect>(graph: EffectGraph<Effect>, command: Command): unknown {
  switch (command.kind) {
    case 'effect':
      return graph.setEffect(command.effect as Effect);
    case 'preload':
      return graph.preload();
    case 'stats':
      return graph.stats('worker');
    case 'read':
      return graph.read((signal) => framesIn(command.frames, graph.uploading, signal));
    case 'write':
      return graph.writeTo(writerTo(command.frames, false));
  }
}

/** Call it in the module that {@link createTrackProcessor} has as its `worker`. The graph runs on the worker's shared context. */
export function serveTrackProcessor<Effect>(build: BuildGraph<Effect>): void {
  if (typeof build !== 'function' || !('importScripts' in globalThis))
    throw argumentError(
      'serveTrackProcessor was called wrongly. Call it in a worker, with the function that makes the graph.',
    );
  const greet = (greeting: Greeting, transfer: Transferable[]): void => postMessage(greeting, { transfer });
  let context: Context;
  try {
    context = sharedContext();
  } catch {
    return greet({ framepipePort: null }, []);
  }
  const { port1: port, port2 } = new MessageChannel();
  const reply = (message: Reply): void => port.postMessage(message);
  const report = (error: FramepipeError): void => reply({ failure: failureOf(error) });
  const graph = new EffectGraph(build, context.on('error', report), report);
  port.onmessage = async ({ data: { id, command } }: MessageEvent<Request>) => {
    try {
      reply({ id, result: await obey(graph, command) });
    } catch (cause) {
      reply({
        id,
        failure: failureOf(coded(cause, 'CALLBACK_FAILED', "The processor's worker threw. Fix it.")),
      });
    }
  };
  greet({ framepipePort: port2 }, [port2]);
}
