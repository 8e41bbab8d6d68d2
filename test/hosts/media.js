// The files that the test apps play, made by ffmpeg, and what they should look like.
import sharp from 'sharp';
import { rgbaInput } from '../support/ffmpeg-args.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { disc, FRAME, giftMaker, packedFrame, SOUND, vapJson, withVapBox } from '../support/gifts.js';
import { flat, smooth } from '../support/images.js';

/** What each gift ends on. Until then it is clear, so only one that has played shows this. */
export const ART = disc();
export const PICTURE = smooth(64, 48);

const H265 = ['-c:v', 'libx265', '-x265-params', 'log-level=none', '-tag:v', 'hvc1'];

export async function mediaFiles() {
  const { encode, slotted } = giftMaker(ffmpeg);
  const frames = [...Array(5).fill(flat(48, 32, [0, 0, 0, 0])), ART].map((art) => packedFrame(art));
  const json = vapJson(FRAME, { frames: frames.length });
  const still = (image, ...output) => ffmpeg([[...rgbaInput(image), ...output]], image.data);
  return {
    'h264.mp4': withVapBox(await encode(frames), json),
    'h265.mp4': withVapBox(await encode(frames, { options: H265 }), json),
    'bare.mp4': await encode(frames),
    'bare.json': `// With a comment\n${JSON.stringify(json)}`,
    'still.mp4': withVapBox(await encode(Array(6).fill(packedFrame(ART))), json),
    'slot.mp4': await slotted({ srcType: 'txt', color: '#ff0000' }),
    'sound.mp4': await encode(Array(6).fill(PICTURE), SOUND),
    'alpha.webm': still(
      ART,
      '-sws_flags',
      'area+accurate_rnd',
      '-pix_fmt',
      'yuva420p',
      '-lossless',
      '1',
      'out.webm',
    ),
    'picture.hevc': still(PICTURE, '-pix_fmt', 'yuv420p', '-crf', '1', ...H265, 'out.hevc'),
    'picture.yuv': still(PICTURE, '-pix_fmt', 'yuv420p', 'out.yuv'),
    'picture.svg':
      '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"><path d="M0 0h4v4H0" fill="red"/></svg>',
    'picture.png': await sharp(PICTURE.data, { raw: { ...PICTURE, channels: 4 } })
      .png()
      .toBuffer(),
  };
}
