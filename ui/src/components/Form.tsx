import type { ReactElement, ReactNode } from "react";
import { Form as AriaForm } from "react-aria-components";

import { useOneAct } from "./useOneAct";

interface Props {
  className: string;
  /** It is being sent, or cannot be sent now. */
  blocked: boolean;
  onSubmit: () => void;
  children: ReactNode;
}

/** A form that is sent once, however often Enter is pressed. */
export function Form({ blocked, onSubmit, ...props }: Props): ReactElement {
  const oneAct = useOneAct();
  return (
    <AriaForm
      {...props}
      // Focus brings the input into view, and not the complaint that then appears under it.
      onInvalid={({ currentTarget: form }) =>
        requestAnimationFrame(() =>
          form.querySelector("[data-invalid]")?.scrollIntoView({ block: "nearest" }),
        )
      }
      onSubmit={(event) => {
        event.preventDefault();
        // React passes the event up from a dialog opened inside another form.
        event.stopPropagation();
        if (!blocked) oneAct(onSubmit);
      }}
    />
  );
}
