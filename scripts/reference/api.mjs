import {
  Application,
  Converter,
  LiteralType,
  PageEvent,
  ReferenceType,
  ReflectionKind,
  UnionType,
} from 'typedoc';

const OPTIONS = {
  name: 'API',
  entryPoints: ['src/index.ts', 'src/filters/index.ts', 'src/player/index.ts', 'src/node/index.ts'],
  tsconfig: 'tsconfig.build.json',
  plugin: ['typedoc-plugin-markdown', 'typedoc-vitepress-theme'],
  logLevel: 'Warn',
  skipErrorChecking: true,
  readme: 'none',
  disableSources: true,
  excludeExternals: true,
  excludeInternal: true,
  excludeProtected: true,
  // Tables that a public type is derived from, and the engine's side of a `Recipe`.
  intentionallyNotExported: [
    'COMMON_PARAMS',
    'LAYER_PARAMS',
    'OPTIONS',
    'PARAMS',
    'ValueOfType',
    'Stored',
    'Stage',
    'Composite',
  ],
  router: 'structure',
  sort: ['kind', 'static-first', 'source-order'],
  sortEntryPoints: false,
  groupOrder: ['Classes', 'Functions', 'Constructors', 'Properties', 'Methods', '*'],
  sidebar: { autoConfiguration: false },
  useCodeBlocks: true,
  indexFormat: 'table',
  parametersFormat: 'table',
  interfacePropertiesFormat: 'table',
  classPropertiesFormat: 'table',
  typeDeclarationFormat: 'table',
  tableColumnSettings: {
    hideInherited: true,
    hideModifiers: true,
    hideOverrides: true,
    leftAlignHeaders: true,
  },
  pageTitleTemplates: { member: '{name}' },
};

/** Sections that only repeat the signature above them. */
const REPETITION =
  /^(#+ (Inherited from|Overrides|Type Parameters)\n\n(.+\n)+|#+ Returns\n\n`\w+`\n|\*\*\*\n)\n?/gm;

/** Spells out a type such as `keyof typeof TABLE`, whose table a reader cannot see. */
function listChoices(alias, { types }) {
  if (types?.every((type) => type.isStringLiteral()))
    alias.type = new UnionType(types.map(({ value }) => new LiteralType(value)));
}

/** To a caller an accessor is a property, and as one it takes a row and not a section. */
function showAsProperty(accessor) {
  const { type, comment } = accessor.getSignature;
  Object.assign(accessor, { kind: ReflectionKind.Property, type, comment });
  accessor.getSignature = accessor.setSignature = undefined;
}

/** Leaves the filters to their own reference, and what every node has to the page of `GraphNode`. */
function tidy(context, checker) {
  const { project } = context;
  const each = (kind) => project.getReflectionsByKind(kind);
  for (const alias of each(ReflectionKind.TypeAlias))
    listChoices(alias, checker.getDeclaredTypeOfSymbol(context.getSymbolFromReflection(alias)));
  each(ReflectionKind.Accessor).forEach(showAsProperty);

  const base = project.getChildByName(['framepipe', 'GraphNode']);
  const nodes = each(ReflectionKind.Class | ReflectionKind.Interface).filter(
    (type) => type !== base && type.getChildByName('pipe'),
  );
  for (const node of nodes)
    node.extendedTypes = [ReferenceType.createResolvedReference(base.name, base, project)];

  const unwanted = [
    ...each(ReflectionKind.Variable).filter(({ type }) => type.name === 'FilterFactory'),
    ...nodes
      .flatMap((node) => node.children)
      .filter(({ name, flags }) => flags.isInherited && base.getChildByName(name)),
    ...each(ReflectionKind.Property).filter(({ name }) => name === '[toStringTag]'),
  ];
  for (const reflection of unwanted) project.removeReflection(reflection);
}

/** The public API, as TypeDoc reads it. `problems` lists names with no comment, broken links and types that are not exported. */
export async function readApi() {
  const app = await Application.bootstrapWithPlugins(OPTIONS);
  const entryPoints = app.getDefinedEntryPoints();
  const [{ program }] = entryPoints;
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, (context) => tidy(context, program.getTypeChecker()));
  app.renderer.on(PageEvent.END, (page) => (page.contents = page.contents.replace(REPETITION, '')));
  const project = app.converter.convert(entryPoints);
  // Members keep the order of the source, but a module's names are looked up.
  for (const { children } of project.children.flatMap((module) => module.groups))
    children.sort((a, b) => a.name.localeCompare(b.name));
  return {
    program,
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
