import {
  Application,
  Converter,
  LiteralType,
  PageEvent,
  ReferenceType,
  ReflectionKind,
  UnionType,
} from 'typedoc';
import { polish } from './api-markdown.mjs';

const OPTIONS = {
  name: 'API',
  entryPoints: [
    'src/index.ts',
    'src/filters/index.ts',
    'src/player/index.ts',
    'src/shaders/index.ts',
    'src/vision/index.ts',
    'src/node/index.ts',
  ],
  tsconfig: 'tsconfig.build.json',
  plugin: ['typedoc-plugin-markdown', 'typedoc-vitepress-theme'],
  logLevel: 'Warn',
  skipErrorChecking: true,
  readme: 'none',
  disableSources: true,
  excludeExternals: true,
  excludeInternal: true,
  excludeProtected: true,
  // Tables that a public type is derived from.
  intentionallyNotExported: [
    'COMMON_PARAMS',
    'LAYER_PARAMS',
    'OPTIONS',
    'PARAMS',
    'TEXT_PARAMS',
    'ValueOfType',
  ],
  router: 'structure',
  sort: ['kind', 'static-first', 'source-order'],
  sortEntryPoints: false,
  groupOrder: ['Classes', 'Functions', 'Constructors', 'Properties', 'Methods', '*'],
  sidebar: { autoConfiguration: false },
  useCodeBlocks: true,
  expandObjects: true,
  indexFormat: 'table',
  parametersFormat: 'table',
  interfacePropertiesFormat: 'table',
  classPropertiesFormat: 'table',
  typeDeclarationFormat: 'table',
  tableColumnSettings: {
    hideDefaults: true,
    hideInherited: true,
    hideModifiers: true,
    hideOverrides: true,
    leftAlignHeaders: true,
  },
  pageTitleTemplates: { member: '{name}' },
};

/** More than this, as with GL's constants, would bury the comment. */
const MAX_CHOICES = 50;

/** Spells out a type such as `keyof typeof TABLE`, whose table a reader cannot see. */
function listChoices(alias, { types }) {
  if (types?.length <= MAX_CHOICES && types.every((type) => type.isStringLiteral()))
    alias.type = new UnionType(types.map(({ value }) => new LiteralType(value)));
}

/** To a caller an accessor is a property, and as one it takes a row and not a section. */
function showAsProperty(accessor) {
  const { type, comment } = accessor.getSignature;
  Object.assign(accessor, { kind: ReflectionKind.Property, type, comment });
  accessor.getSignature = accessor.setSignature = undefined;
}

/** TypeDoc calls a destructured parameter `__namedParameters`. */
function nameDestructured(parameter) {
  if (parameter.name !== '__namedParameters') return;
  parameter.name = parameter.type.name === 'Recipe' ? 'image' : 'options';
}

/** An index shows a comment's first paragraph on one line, so a list must begin another. */
function setListApart({ comment }) {
  const start = comment?.summary.find(({ kind, text }) => kind === 'text' && text.includes('\n- '));
  if (start) start.text = start.text.replace('\n- ', '\n\n- ');
}

function addParagraph({ comment }, ...parts) {
  comment.summary.push(...['\n\n', ...parts].map((text) => (text.kind ? text : { kind: 'text', text })));
}

/** A node's page shows none of its bases but `GraphNode`, and would otherwise not lead to its events. */
function linkEvents(node) {
  const target = node.parent.getChildByName(`${node.name}Events`);
  if (target)
    addParagraph(node, 'It emits ', { kind: 'inline-tag', tag: '@link', text: target.name, target }, '.');
}

/** Leaves the filters to their own reference, and what every node has to the page of `GraphNode`. */
function tidy(context, checker) {
  const { project } = context;
  const each = (kind) => project.getReflectionsByKind(kind);
  for (const alias of each(ReflectionKind.TypeAlias))
    listChoices(alias, checker.getDeclaredTypeOfSymbol(context.getSymbolFromReflection(alias)));
  each(ReflectionKind.Accessor).forEach(showAsProperty);
  each(ReflectionKind.Parameter).forEach(nameDestructured);
  each(ReflectionKind.SomeExport).forEach(setListApart);
  addParagraph(
    project.getChildByName(['framepipe/filters']),
    'The filters have [a reference of their own](/filters/).',
  );

  const base = project.getChildByName(['framepipe', 'GraphNode']);
  const nodes = each(ReflectionKind.Class | ReflectionKind.Interface).filter(
    (type) => type !== base && type.getChildByName('pipe'),
  );
  for (const node of nodes)
    node.extendedTypes = [ReferenceType.createResolvedReference(base.name, base, project)];
  nodes.forEach(linkEvents);

  const unwanted = [
    ...each(ReflectionKind.Variable).filter(({ type }) => type.name === 'FilterFactory'),
    ...nodes
      .flatMap((node) => node.children)
      .filter(({ name, flags }) => flags.isInherited && base.getChildByName(name)),
    ...each(ReflectionKind.Property).filter(({ name }) => name === '[toStringTag]'),
  ];
  for (const reflection of unwanted) project.removeReflection(reflection);
}

/** TypeDoc numbers the pages of names that differ only in case. */
function pagesOf(module) {
  const names = module.children.map(({ name }) => name);
  return names.map((name, index) => {
    const earlier = names.slice(0, index).filter((other) => other.toLowerCase() === name.toLowerCase());
    return [name, `${module.name}/${name}${earlier.length ? `-${earlier.length}` : ''}.md`];
  });
}

/** The public API, as TypeDoc reads it. `problems` lists names with no comment, broken links and types that are not exported. */
export async function readApi() {
  const app = await Application.bootstrapWithPlugins(OPTIONS);
  const entryPoints = app.getDefinedEntryPoints();
  const [{ program }] = entryPoints;
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, (context) => tidy(context, program.getTypeChecker()));
  app.renderer.on(PageEvent.END, (page) => (page.contents = polish(page.contents)));
  const project = app.converter.convert(entryPoints);
  // Members keep the order of the source, but a module's names are looked up.
  for (const { children } of project.children.flatMap((module) => module.groups))
    children.sort((a, b) => a.name.localeCompare(b.name));
  return {
    program,
    /** The page of each public name, below the folder that `write` is given. */
    pages: new Map(project.children.flatMap(pagesOf)),
    problems() {
      const found = project.children
        .flatMap((module) => module.children)
        .filter((child) => !(child.comment ?? child.signatures?.[0].comment))
        .map(({ name }) => `${name} has no doc comment`);
      app.logger.validationWarning = (message) => found.push(message);
      app.validate(project);
      return found;
    },
    write(folder) {
      app.options.setValue('out', folder);
      return app.generateOutputs(project);
    },
  };
}
