import type { ReactElement } from "react";

import iconUrl from "../../../icons/icon.svg";

export function Brand(): ReactElement {
  return (
    <span className="brand">
      <img src={iconUrl} alt="" />
      Aval
    </span>
  );
}
