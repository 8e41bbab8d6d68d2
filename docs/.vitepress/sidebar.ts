import type { DefaultTheme } from 'vitepress';

export const sidebar: DefaultTheme.SidebarItem[] = [
  { text: 'Manual', items: [{ text: 'The graph', link: '/graph' }] },
];

/** The manual's entries in the top bar. */
export const manualNav: DefaultTheme.NavItem[] = [{ text: 'Manual', link: '/graph' }];
