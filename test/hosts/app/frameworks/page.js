import { sharedContext } from 'framepipe';
import { createElement, StrictMode } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { h, render } from 'vue';
import { components } from './components.js';
import { useEveryClass } from './every-class.js';

const container = document.querySelector('#root');
let root;

/** Each shows a component with these props, or with no name unmounts it. */
const show = {
  React(name, props) {
    const element = name && createElement(components.React[name], { ...props, subscribe });
    root ??= createRoot(container);
    flushSync(() => root.render(createElement(StrictMode, null, element)));
  },
  Vue: (name, props) => render(name ? h(components.Vue[name], props) : null, container),
};

const gifts = { subscriptions: 0, listeners: new Set() };

function subscribe(listener) {
  gifts.subscriptions++;
  gifts.listeners.add(listener);
  return () => gifts.listeners.delete(listener);
}

Object.assign(window, { show, gifts, sharedContext, useEveryClass });
