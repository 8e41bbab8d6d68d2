import { createElement } from 'react';
import { renderToString } from 'react-dom/server';
import { h } from 'vue';
import { renderToString as renderVueToString } from 'vue/server-renderer';
import { components } from './components.js';

export const render = {
  React: (name, props) => renderToString(createElement(components.React[name], props)),
  Vue: (name, props) => renderVueToString(h(components.Vue[name], props)),
};
