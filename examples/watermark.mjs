// node watermark.mjs in.mov logo.png out.mp4
import { Movie, MovieWriter, Picture, Scene } from 'framepipe';
import { look } from 'framepipe/filters';
import { createHeadlessContext } from 'framepipe/node';

const [from = 'in.mov', logoPath = 'logo.png', to = 'out.mp4'] =
  process.argv.slice(2);

const context = await createHeadlessContext();
try {
  const movie = await Movie.open(from, { context });
  const logo = await Picture.load(logoPath, { context });

  const { width, height } = movie;
  const scene = new Scene({ width, height, context });
  scene.add(movie.pipe(look({ look: 'noir' })));
  scene.add(logo, { x: width - 16, y: 16, anchor: [1, 0], width: width / 8 });

  await scene.pipe(new MovieWriter({ to })).transcode(movie);
} finally {
  context.dispose();
}
