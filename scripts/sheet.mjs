import sharp from 'sharp';

const LABEL = 18;

/** Writes `[name, pixels]` of one size as a grid, each under its name. */
export async function writeSheet(file, pictures, columns) {
  const { width, height } = pictures[0][1];
  const cells = pictures.flatMap(([name, { data }], index) => {
    const [left, top] = [(index % columns) * (width + 2), Math.floor(index / columns) * (height + LABEL)];
    const text = name.replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`);
    const label = `<svg width="${width}" height="${LABEL}"><text x="2" y="13" font-size="12" font-family="sans-serif" fill="#fff">${text}</text></svg>`;
    return [
      { input: Buffer.from(data), raw: { width, height, channels: 4 }, left, top: top + LABEL },
      { input: Buffer.from(label), left, top },
    ];
  });
  const size = {
    width: columns * (width + 2),
    height: Math.ceil(pictures.length / columns) * (height + LABEL),
  };
  await sharp({ create: { ...size, channels: 3, background: '#446' } })
    .composite(cells)
    .toFile(file);
}
