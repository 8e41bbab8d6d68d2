// What a sample in the README or the manual may use without making it.
declare const canvas: HTMLCanvasElement;
declare const file: Blob;
declare const bytes: Uint8Array;
declare const signal: AbortSignal;
declare const videoFrame: VideoFrame;

declare const context: import('framepipe').Context;
declare const node: import('framepipe').GraphNode;
declare const photo: import('framepipe').Picture;
declare const logo: import('framepipe').Picture;
declare const movie: import('framepipe').Movie;
declare const camera: import('framepipe').Camera;
declare const scene: import('framepipe').Scene;
declare const display: import('framepipe').Display;
