import {
  type ComponentType,
  createContext,
  type ReactElement,
  type ReactNode,
  useState,
} from "react";

import type { RecordKind } from "@/backend";

import type { Values } from "./values";

interface Adding {
  kind: RecordKind;
  start: Values;
  onSaved: (tag: string, thing: Values) => void;
}

export const AddThing = createContext<((adding: Adding) => void) | null>(null);

interface Props {
  form: ComponentType<Adding & { onClose: () => void }>;
  children: ReactNode;
}

/** Adds to the plant over the screen, so that a form beneath keeps what was typed. */
export function AddThingProvider({ form: Form, children }: Props): ReactElement {
  const [adding, setAdding] = useState<Adding | null>(null);
  return (
    <AddThing value={setAdding}>
      {children}
      {adding !== null && (
        <Form
          {...adding}
          onClose={() => setAdding(null)}
          onSaved={(tag, thing) => {
            setAdding(null);
            adding.onSaved(tag, thing);
          }}
        />
      )}
    </AddThing>
  );
}
