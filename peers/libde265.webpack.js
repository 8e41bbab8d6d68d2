// webpack warns of a missing package even inside `try`, and some builds fail on any warning.
export { importPeer } from './webpack-loader.cjs!./libde265.development.js';
