// Draws the camera demo's sample portrait: nobody in particular, in a room with straight lines to keep straight.
// Usage: node scripts/make-demo-portrait.mjs
import sharp from 'sharp';

let seed = 7;
const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');

const path = (d, fill, more = '') => `<path d="${d}" fill="${fill}" ${more}/>`;
const line = (d, color, width, more = '') =>
  path(d, 'none', `stroke="${color}" stroke-width="${width}" stroke-linecap="round" ${more}`);
const box = (x, y, width, height, fill) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}"/>`;
const oval = (x, y, across, down, fill, more = '') =>
  `<ellipse cx="${x}" cy="${y}" rx="${across}" ry="${down}" fill="${fill}" ${more}/>`;
const BLURS = [1, 2, 4, 8, 16];
const soft = (blur, opacity = 1) => `filter="url(#blur${blur})" opacity="${opacity}"`;
const bothSides = (part) => `${part}<g transform="scale(-1 1)">${part}</g>`;
const inside = (name, d, ...parts) =>
  `<clipPath id="${name}">${path(d, '#000')}</clipPath><g clip-path="url(#${name})">${parts.join('')}</g>`;

const SPINES = ['#a8463c', '#2f6577', '#d9a441', '#47694a', '#e8e0cf', '#584a78'];
const shelf = (y) =>
  times(13, (index) => {
    const height = 70 + 40 * random();
    return box(952 + 23 * index, y - height, 21, height, SPINES[Math.floor(6 * random())]);
  }) + box(935, y, 345, 12, '#6d4f38');

const room = [
  box(0, 0, 1280, 720, '#b4c4c6'),
  times(32, (index) => box(40 * index, 0, 3, 720, '#9db0b4')),
  box(70, 70, 270, 350, '#f3f1ea'),
  times(4, (index) =>
    box(84 + 127 * (index % 2), 84 + 167 * (index >> 1), 115, 155, index < 2 ? '#8fc3ea' : '#bfe0f2'),
  ),
  times(3, (index) => shelf(170 + 160 * index)),
  box(0, 600, 1280, 120, '#7d8f93'),
  times(15, (index) =>
    oval(
      190,
      470,
      13,
      75,
      index % 2 ? '#3f7a4a' : '#2d5f3b',
      `transform="rotate(${11 * index - 77} 190 560)"`,
    ),
  ),
  path('M135 555H245L230 670H150Z', '#b9623f'),
];

// The person is drawn about the point between the eyes.
const [SKIN, SHADE, LIGHT, HAIR] = ['#c08a66', '#7d4c33', '#e6b592', '#24160f'];
const FACE =
  'M0 -135C70 -135 112 -90 114 -10C116 50 108 95 84 132C62 164 32 182 0 182C-32 182 -62 164 -84 132C-108 95 -116 50 -114 -10C-112 -90 -70 -135 0 -135Z';
const NECK = 'M-62 110C-58 190 -62 215 -105 245C-60 320 60 320 105 245C62 215 58 190 62 110Z';
const TORSO =
  'M-80 225C-140 255 -235 265 -262 335C-280 385 -286 420 -290 470H290C286 420 280 385 262 335C235 265 140 255 80 225Z';
const EYE = 'M26 4C34 -12 62 -15 77 1C64 12 40 13 26 4Z';

const eye = [
  oval(50, -4, 38, 21, SHADE, soft(8, 0.55)),
  inside(
    'eye',
    EYE,
    path(EYE, '#ece3dc'),
    oval(51, -2, 12, 12, '#2c1a10'),
    oval(51, -1, 9.5, 9.5, '#5d3a1e'),
    oval(51, -2, 5, 5, '#0b0706'),
    line('M26 2C34 -14 62 -17 77 -1', '#000', 7, soft(2, 0.45)),
  ),
  line('M26 4C34 -12 62 -15 79 1', '#1c100b', 2.6),
  line('M29 -7C40 -21 64 -22 78 -8', SHADE, 1.8, soft(1, 0.8)),
  line('M30 8C44 15 64 13 76 3', SHADE, 1.4, soft(1, 0.8)),
  path('M20 -30C40 -43 72 -46 92 -27C70 -36 44 -32 22 -22Z', HAIR, soft(1, 0.9)),
].join('');

const cheekAndNose = [
  oval(122, 60, 28, 130, SHADE, soft(16, 0.75)),
  oval(60, 46, 28, 20, LIGHT, soft(16, 0.7)),
  line('M17 0C14 25 18 45 25 60', SHADE, 7, soft(4, 0.4)),
  line('M24 56C33 66 29 76 20 76', SHADE, 2.5, soft(1, 0.7)),
  oval(13, 74, 7, 3.5, '#3a1f15', soft(1, 0.9)),
  line('M33 72C46 86 54 98 55 114', SHADE, 4, soft(4, 0.5)),
].join('');

function freckle() {
  const [x, y, radius] = [220 * random() - 110, 290 * random() - 115, 1 + 2 * random()];
  return oval(x, y, radius, radius, '#8f4f36', `opacity="${0.1 + 0.22 * random()}"`);
}

const face = inside(
  'face',
  FACE,
  path(FACE, SKIN),
  oval(-8, -68, 60, 32, LIGHT, soft(16, 0.8)),
  oval(0, 154, 24, 13, LIGHT, soft(8, 0.6)),
  bothSides(cheekAndNose),
  line('M-1 0V58', LIGHT, 10, soft(4, 0.9)),
  oval(0, 80, 20, 5, SHADE, soft(4, 0.7)),
  `<g ${soft(1)}>${times(260, freckle)}</g>`,
  bothSides(eye),
  oval(1, 138, 24, 5, SHADE, soft(4, 0.7)),
  path('M-44 109C-28 105 -14 96 0 102C14 96 28 105 44 109C24 118 -24 118 -44 109Z', '#94544a', soft(1)),
  path('M-44 109C-22 116 22 116 44 109C30 138 -30 138 -44 109Z', '#ad675b', soft(1)),
  oval(-3, 122, 14, 3, '#e0a596', soft(2, 0.7)),
  line('M-46 108C-24 117 24 117 46 108', '#45211b', 2.2, soft(1)),
  oval(47, -5, 2, 2, '#fff'),
  oval(-55, -5, 2, 2, '#fff'),
);

const strand = (side) => {
  const out = random();
  const d = `M${20 + 6 * random()} ${-125 - 48 * out}Q${side * (105 + 55 * out)} ${-110 - 70 * out} ${side * (112 + 30 * out)} ${-10 + 50 * random()}`;
  return line(d, random() < 0.5 ? '#4a3021' : '#150c08', 1.3, 'opacity="0.7"');
};

const person = [
  path(
    'M0 -180C105 -180 150 -100 150 0C150 70 166 140 150 200C90 232 -90 232 -150 200C-166 140 -150 70 -150 0C-150 -100 -105 -180 0 -180Z',
    HAIR,
    soft(1),
  ),
  inside(
    'torso',
    TORSO,
    path(TORSO, '#27506e'),
    bothSides(
      oval(285, 400, 55, 150, '#10263a', soft(16)) + line('M190 370L182 470', '#10263a', 10, soft(4)),
    ),
  ),
  inside('neck', NECK, path(NECK, '#b47e5b'), oval(0, 160, 85, 52, SHADE, soft(8, 0.9))),
  line('M-105 245C-60 320 60 320 105 245', '#1b3b54', 10),
  face,
  path(
    'M22 -118C-20 -92 -90 -85 -114 10L-135 -60L-70 -155L60 -160L135 -60L114 10C102 -60 62 -90 22 -118Z',
    HAIR,
    soft(2),
  ),
  times(240, (index) => strand(index % 2 ? 1 : -1)),
];

const filters = BLURS.map(
  (blur) =>
    `<filter id="blur${blur}" filterUnits="userSpaceOnUse" x="-360" y="-220" width="720" height="720"><feGaussianBlur stdDeviation="${blur}"/></filter>`,
);
const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="1280" height="720">${filters.join('')}${room.join('')}
  <g transform="translate(640 275)">${person.join('')}</g></svg>`;
await sharp(Buffer.from(svg)).jpeg({ quality: 88 }).toFile('docs/public/samples/portrait.jpg');
