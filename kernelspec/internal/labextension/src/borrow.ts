// The application's packages are left out of the bundle, whose imports of them become calls of require.
// So a module that has such imports is loaded with import(), once they have been borrowed.

/** The packages that the application lends, by name and then by version. */
export type ShareScope = Record<string, Record<string, { get(): Promise<() => unknown>; loaded?: unknown }> | undefined>;

/** What require gives. The build puts both ahead of the bundle. */
declare const BORROWED: Map<string, unknown>;

let lent: ShareScope = {};

export function takeLoan(scope: ShareScope): void {
  lent = scope;
}

export async function borrow(...names: string[]): Promise<void> {
  await Promise.all(
    names.map(async name => {
      // Other extensions may offer copies. The application's is the first, or the one already in use.
      const copies = Object.values(lent[name] ?? {});
      const copy = copies.find(offered => offered.loaded) ?? copies[0];
      if (!copy) {
        throw new Error(`this application does not share ${name}`);
      }
      BORROWED.set(name, (await copy.get())());
    }),
  );
}
