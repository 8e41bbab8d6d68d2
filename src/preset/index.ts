export { loadPreset, type LoadedPreset, type LoadPresetOptions } from './load-preset.js';
export type { Preset, PresetAssets, PresetLink, PresetMember, PresetNode, PresetPart } from './preset.js';
export { savePreset, type SavePresetOptions } from './save-preset.js';
