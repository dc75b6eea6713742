import type { ReactElement } from "react";

import type { BundleView } from "@/backend";

/** With the start of its hash, since a change of settings keeps the name and the version. */
export function BundleName({ bundle }: { bundle: BundleView }): ReactElement {
  return (
    <>
      {bundle.name} {bundle.version} <code title={bundle.hash}>{bundle.hash.slice(0, 8)}</code>
    </>
  );
}
