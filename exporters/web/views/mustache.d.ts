// A bundle has mustache.js here: the build takes it from Debian's libjs-mustache.
export const Mustache: {
  Context: new (view: unknown, parent?: unknown) => { view: unknown; parent: any };
  escape: (text: string) => string;
  render(template: string, context: unknown): string;
};
