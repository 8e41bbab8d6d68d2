import type { Theme } from 'vitepress';
import DefaultTheme from 'vitepress/theme';
import { defineAsyncComponent, h } from 'vue';
import FilterPicture from './FilterPicture.vue';
import DemoPage from './DemoPage.vue';
import HomePage from './HomePage.vue';
import NeedsWebgl from './NeedsWebgl.vue';
import NoticeBar from './NoticeBar.vue';
import './brand.css';
import './controls.css';
import './manual.css';

export default {
  extends: DefaultTheme,
  Layout: () => h(DefaultTheme.Layout, null, { 'layout-bottom': () => h(NoticeBar) }),
  enhanceApp({ app }) {
    app.component('DemoPage', DemoPage);
    app.component('FilterPicture', FilterPicture);
    app.component('HomePage', HomePage);
    app.component('NeedsWebgl', NeedsWebgl);
    app.component(
      'PlaygroundApp',
      defineAsyncComponent(() => import('../playground/components/PlaygroundApp.vue')),
    );
  },
} satisfies Theme;
