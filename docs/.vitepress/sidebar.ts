import type { DefaultTheme } from 'vitepress';
import { readFamilies } from '../../scripts/reference/families.mjs';

const links = (pages: Record<string, string>): DefaultTheme.SidebarItem[] =>
  Object.entries(pages).map(([link, text]) => ({ text, link: `/${link}` }));

const manual: DefaultTheme.SidebarItem[] = [
  {
    text: 'Start',
    items: links({
      'getting-started': 'Getting started',
      concepts: 'Concepts',
      install: 'Installing',
      frameworks: 'React and Vue',
      engines: 'three.js and PixiJS',
    }),
  },
  {
    text: 'Guides',
    items: links({
      'guides/gifts': 'Gifts in a live room',
      'guides/live-streams': 'A wall of live streams',
      'guides/call': 'A camera into a call',
      'guides/photo-editor': 'A photo editor',
      'guides/studio': 'A studio',
      'guides/lottie': 'Lottie',
      'guides/node': 'Rendering in Node',
      'writing-filters': 'Writing a filter',
    }),
  },
  {
    text: 'In depth',
    items: links({
      sources: 'Pictures and frames',
      movies: 'Movies and video',
      live: 'Live streams',
      cameras: 'Cameras',
      vision: 'Models and masks',
      faces: 'Faces',
      'transparent-video': 'Transparent video',
      text: 'Text and captions',
      scenes: 'Scenes',
      timeline: 'Timeline',
      keyframes: 'Keyframes',
      displays: 'Displays',
      sound: 'Sound',
      recording: 'Recording',
      presets: 'Presets',
      'command-line': 'The command line',
      playground: 'The playground',
      color: 'Colour, depth and metadata',
      'large-photos': 'Large photos',
    }),
  },
  { text: 'Coming from', items: links({ gpuimage: 'GPUImage', 'vap-yyeva': 'VAP and YYEVA' }) },
  {
    text: 'Reference',
    items: links({
      'filters/': 'Filters',
      'api/': 'API',
      errors: 'Errors and limits',
      browsers: 'Browsers',
      performance: 'Performance',
    }),
  },
  {
    text: 'The project',
    items: links({ architecture: 'Architecture', contributing: 'Contributing', testing: 'Testing' }),
  },
];

const families = readFamilies().map(({ folder, title }) => ({ text: title, link: `/filters/${folder}` }));
const entryPoints = [
  'framepipe',
  'framepipe/filters',
  'framepipe/player',
  'framepipe/shaders',
  'framepipe/vision',
  'framepipe/node',
].map((name) => ({
  text: name,
  link: `/api/${name}`,
}));

export const sidebar: DefaultTheme.Sidebar = {
  '/filters/': [{ text: 'Filters', link: '/filters/', items: families }],
  '/api/': [{ text: 'API', link: '/api/', items: entryPoints }],
  '/': manual,
};

/** The manual's entries in the top bar. */
export const manualNav: DefaultTheme.NavItem[] = [
  { text: 'Manual', link: '/getting-started', activeMatch: '^/(?!$|index|demos/|filters/|api/)' },
  { text: 'Filters', link: '/filters/', activeMatch: '^/filters/' },
  { text: 'API', link: '/api/', activeMatch: '^/api/' },
];
