// The build takes it from Debian's libjs-mustache.
declare module 'mustache' {
  const Mustache: {
    Context: new (view: unknown, parent?: unknown) => { view: unknown; parent: any };
    escape: (text: string) => string;
    render(template: string, context: unknown): string;
  };
  export default Mustache;
}
