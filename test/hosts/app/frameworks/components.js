// The components themselves are the samples of docs/frameworks.md.
import { Badge } from './Badge.tsx';
import VueBadge from './Badge.vue';
import { GiftLayer } from './GiftLayer.tsx';
import { TintedVideo } from './TintedVideo.tsx';
import VueTintedVideo from './TintedVideo.vue';

export const components = {
  React: { Badge, GiftLayer, TintedVideo },
  Vue: { Badge: VueBadge, TintedVideo: VueTintedVideo },
};
