// `@mediapipe/face_mesh` is the one package that has MediaPipe's face models. They are older than its tasks, and lack
// only what is added here. The package is no longer updated, so its layout is fixed.
import { zipSync, type Zippable } from 'fflate';
import { readerOf } from '../mediapipe/flat-reader.js';
import { withInputScaling } from '../mediapipe/tflite-metadata.js';
import { LANDMARK_COUNT } from './landmarks.js';

const PACKED_LENGTH = 3_986_256;
const MESH = [2_495_952, 3_737_848] as const;
const DETECTOR = [3_757_224, PACKED_LENGTH] as const;

/** The numbers that the mesh gives, and those that the task reads, which include ten points for the irises. */
const [GIVEN, READ] = [3 * LANDMARK_COUNT, 3 * (LANDMARK_COUNT + 10)];

/** The id of a zip's extra field that means nothing. */
const PADDING = 0xffff;

/** Fields of TensorFlow Lite's schema. */
const MODEL = { subgraphs: 2, buffers: 4 };
const TENSOR = { shape: 0, buffer: 2 };

/** The mesh with a longer last layer, which repeats its first ten points. The longer weights go after the file's end. */
function withIrises(mesh: Uint8Array): Uint8Array {
  const file = new Uint8Array(2 * mesh.length);
  file.set(mesh);
  let end = mesh.length;
  const { view, follow, fieldOf, lengthOf, listOf } = readerOf(file);
  const buffers = listOf(fieldOf(follow(0), MODEL.buffers));
  const [subgraph] = listOf(fieldOf(follow(0), MODEL.subgraphs));
  for (const tensor of listOf(fieldOf(subgraph!.at, 0))) {
    const shape = fieldOf(tensor.at, TENSOR.shape);
    const sides = Array.from({ length: lengthOf(shape) }, (_, axis) => follow(shape!) + 4 + 4 * axis);
    const side = sides.find((at) => view.getUint32(at, true) === GIVEN);
    if (!side) continue;
    view.setUint32(side, READ, true);

    const buffer = fieldOf(tensor.at, TENSOR.buffer);
    const data = buffer && fieldOf(buffers[view.getUint32(buffer, true)]!.at, 0);
    if (!data) continue;
    const weights = mesh.subarray(follow(data) + 4).subarray(0, lengthOf(data));
    const [start, length] = [16 * Math.ceil((end + 4) / 16), (weights.length / GIVEN) * READ];
    view.setUint32(data, start - 4 - data, true);
    view.setUint32(start - 4, length, true);
    file.set(weights, start);
    file.set(weights.subarray(0, length - weights.length), start + weights.length);
    end = start + length;
  }
  return file.subarray(0, end);
}

/** A task's file is a zip that stores its models. They are read in place, so padding keeps each header at 64 bytes. */
function bundle(models: Record<string, Uint8Array>): Uint8Array {
  const files: Zippable = {};
  for (const [name, model] of Object.entries(models))
    files[name] = [model, { extra: { [PADDING]: new Uint8Array(30 - name.length) } }];
  return zipSync(files, { level: 0, mtime: '2020-01-01' });
}

/** Makes the package's file into a `face_landmarker.task`. Any other comes back as it is, for MediaPipe to judge. */
export function asLandmarkerTask(file: Uint8Array): Uint8Array {
  if (file.length !== PACKED_LENGTH) return file;
  try {
    return bundle({
      'face_detector.tflite': withInputScaling(file.subarray(...DETECTOR), 127.5, 127.5),
      'face_landmarks_detector.tflite': withInputScaling(withIrises(file.subarray(...MESH)), 0, 255),
    });
  } catch {
    // It only has the same length.
    return file;
  }
}
